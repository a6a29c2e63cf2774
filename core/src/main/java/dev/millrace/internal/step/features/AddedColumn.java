package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.sql.Column;
import java.util.List;

/** A column that {@code features} or {@code label} adds. */
public record AddedColumn(Column column, boolean isLabel) {
    /** None for any other step. */
    public static List<AddedColumn> by(BoundStep step) {
        if (step instanceof DeclaredLabel declared) {
            return List.of(new AddedColumn(declared.column(), true));
        }
        return step instanceof PointInTimeJoin lookup
                ? lookup.wanted().stream()
                        .map(one -> new AddedColumn(one.column(), one.label().isPresent()))
                        .toList()
                : List.of();
    }
}
