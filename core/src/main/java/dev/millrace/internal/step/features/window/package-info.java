/** Computes windows over one table of events: cuts time into slices and keys into shards, and runs the kernels on each. */
@NullMarked
package dev.millrace.internal.step.features.window;

import org.jspecify.annotations.NullMarked;
