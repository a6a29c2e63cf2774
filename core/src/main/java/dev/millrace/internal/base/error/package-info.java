/** Collects the mistakes in a pipeline, each with the place where it was written. */
@NullMarked
package dev.millrace.internal.base.error;

import org.jspecify.annotations.NullMarked;
