package dev.millrace.internal.plan;

import dev.millrace.internal.base.error.SourceText;

/** A table's {@code until}: the instant up to which its data is declared to be complete. */
public sealed interface DeclaredDataEnd {
    record At(InstantLiteral moment) implements DeclaredDataEnd {}

    /**
     * The time of the last event of another table, which has no {@code until} of its own.
     *
     * @param name where the table is named
     */
    record EndOf(BoundTable table, SourceText name) implements DeclaredDataEnd {}
}
