package dev.millrace.internal.plan;

import dev.millrace.internal.base.error.SourceText;

/** The instant up to which a table is declared to be complete. */
public sealed interface DeclaredDataEnd {
    record At(InstantLiteral moment) implements DeclaredDataEnd {}

    /**
     * That of another table, which declares none: the time of its last event.
     *
     * @param name where the table is named
     */
    record EndOf(BoundTable table, SourceText name) implements DeclaredDataEnd {}
}
