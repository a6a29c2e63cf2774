package dev.millrace.internal.aggregate;

import java.util.List;

/**
 * A kernel applied to some SQL values of each event.
 *
 * @param selector is null for the events that do not count
 * @param lastOfInstant whether only the last of a key's events at each instant counts
 */
public record KernelCall(
        AggregateInput selector, List<AggregateInput> inputs, boolean lastOfInstant, AggregateKernel kernel) {
    /** The call that counts the events which this one reads. */
    KernelCall count() {
        return new KernelCall(selector, List.of(selector), lastOfInstant, CountFunction.KERNEL);
    }

    /** Counts of the same values are equal, whatever type the values are cast to. */
    boolean countsTheSameAs(KernelCall other) {
        return kernel.equals(CountFunction.KERNEL)
                && other.kernel.equals(kernel)
                && lastOfInstant == other.lastOfInstant
                && selector.sql().equals(other.selector.sql());
    }
}
