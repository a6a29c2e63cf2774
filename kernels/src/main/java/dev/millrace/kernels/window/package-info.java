/** Puts events in order and finds the ones that each window holds. */
@NullMarked
package dev.millrace.kernels.window;

import org.jspecify.annotations.NullMarked;
