package dev.millrace.internal.aggregate;

import java.util.List;

/**
 * An operation on some values of each event.
 *
 * @param selector is null for the events that do not count
 * @param lastOfInstant whether only the last of a key's events at each instant counts, which makes a series of them
 */
public record Measure(
        AggregateInput selector, List<AggregateInput> inputs, boolean lastOfInstant, Operation operation) {
    /** How many values this measure was taken over. */
    public Measure count() {
        return new Measure(selector, List.of(selector), lastOfInstant, Operation.COUNT);
    }

    /** Counts of the same values are equal, whatever type the values are cast to. */
    public boolean countsTheSameAs(Measure other) {
        return operation.equals(Operation.COUNT)
                && other.operation.equals(Operation.COUNT)
                && lastOfInstant == other.lastOfInstant
                && selector.sql().equals(other.selector.sql());
    }
}
