package dev.millrace.internal.source;

import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.result.SourceLocation;
import java.util.Optional;
import java.util.function.Consumer;

/** A step that may find bad rows, which go to the rejects file of its table if {@code bad_rows} says so. */
public interface RejectingStep extends Step {
    /** The step's own {@code bad_rows}. Without one, it follows the {@code read} that the table's rows come from. */
    Optional<Boolean> rejectsBadRows();

    SourceLocation place();

    /**
     * Checks the step against its input.
     *
     * @param rejects is told what was set aside, once the step has been planned; without it, a bad row stops the run
     */
    BoundStep bind(BindingScope scope, Schema input, Optional<Consumer<RowCounts>> rejects);

    @Override
    default BoundStep bind(BindingScope scope, Schema input) {
        return bind(scope, input, Optional.empty());
    }
}
