/** The aggregates that features, labels and insights compute with kernels: their registry, and the binding of their calls. */
@NullMarked
package dev.millrace.internal.aggregate;

import org.jspecify.annotations.NullMarked;
