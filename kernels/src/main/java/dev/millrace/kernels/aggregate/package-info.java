/** Mergeable aggregates, and their loops over sliding windows. Every value is a 64-bit word; a double is its bits. */
@NullMarked
package dev.millrace.kernels.aggregate;

import org.jspecify.annotations.NullMarked;
