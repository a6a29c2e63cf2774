package dev.millrace.internal.step.stream;

import dev.millrace.internal.plan.Part;
import java.util.List;

/**
 * Slices of time that run one after another, each with the states that the one before left.
 *
 * @param emitFrom events before this only warm the states up
 * @param tiesAreInOrder whether each slice gives the rows of one instant in source order
 */
record TimeSliceChain(List<Part> slices, long emitFrom, boolean tiesAreInOrder) {}
