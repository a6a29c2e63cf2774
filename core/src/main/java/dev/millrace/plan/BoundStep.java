package dev.millrace.plan;

import java.util.Optional;
import java.util.function.BiFunction;

/** A step that has been checked against the columns of its input. */
public interface BoundStep {
    /** The shape of the step's output. */
    Shape shape();

    /** Runs whatever stages the step needs. It depends on nothing but its input and their committed results. */
    Table plan(Planning planning, Table input);

    /** One step that does the work of this one and the next more cheaply, if there is one. */
    default Optional<BoundStep> fuse(BoundStep next) {
        return Optional.empty();
    }

    /** Whether the step has no stage of its own, because it runs inside the tasks that read its rows. */
    default boolean isRowWise() {
        return false;
    }

    static BoundStep of(Shape shape, BiFunction<Planning, Table, Table> plan) {
        return new BoundStep() {
            @Override
            public Shape shape() {
                return shape;
            }

            @Override
            public Table plan(Planning planning, Table input) {
                return plan.apply(planning, input);
            }
        };
    }
}
