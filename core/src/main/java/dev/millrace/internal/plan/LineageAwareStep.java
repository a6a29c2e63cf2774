package dev.millrace.internal.plan;

import java.util.List;

/** A step that must know where its input's columns come from, and so is bound to the steps before it. */
public interface LineageAwareStep extends Step {
    /** Binds the step, given its table with the steps before it. */
    BoundStep bind(BindingScope scope, BoundTable input);

    /** For rows of which nothing but the schema is known, so that each column is its own source. */
    @Override
    default BoundStep bind(BindingScope scope, Schema input) {
        return bind(
                scope,
                new BoundTable("", input, planning -> new PlannedTable(input, List.of(), PlannedTable.Layout.STABLE)));
    }
}
