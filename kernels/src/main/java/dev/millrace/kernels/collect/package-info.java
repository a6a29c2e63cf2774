/** Collections of primitives, for the other kernels. */
@NullMarked
package dev.millrace.kernels.collect;

import org.jspecify.annotations.NullMarked;
