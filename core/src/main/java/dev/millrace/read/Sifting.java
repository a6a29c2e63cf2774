package dev.millrace.read;

import dev.millrace.error.Place;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import java.util.Optional;
import java.util.function.Consumer;

/** A step that may find bad rows, which go to the rejects file of its table if {@code bad_rows} says so. */
public interface Sifting extends Step {
    /** The step's own {@code bad_rows}. Without one, it follows the {@code read} that the table's rows come from. */
    Optional<Boolean> rejectsBadRows();

    Place place();

    /**
     * Checks the step against its input.
     *
     * @param rejects is told what was set aside, once the step has been planned; without it, a bad row stops the run
     */
    BoundStep bind(Scope scope, Shape input, Optional<Consumer<Intake>> rejects);

    @Override
    default BoundStep bind(Scope scope, Shape input) {
        return bind(scope, input, Optional.empty());
    }
}
