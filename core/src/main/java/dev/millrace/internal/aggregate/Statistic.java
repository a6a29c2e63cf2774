package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.function.Function;

/**
 * One aggregate in a feature's value, as the measures that the kernels compute and the SQL that finishes them.
 *
 * @param finish takes the SQL of each measure's result, in order
 * @param expressions those of the user's that the measures evaluate for each event
 */
public record Statistic(
        List<Measure> measures,
        SqlType type,
        Function<List<String>, String> finish,
        List<TypedExpression> expressions) {
    public boolean isOfLastEvent() {
        return measures.get(0).operation().isOfLastEvent();
    }

    public boolean holdsWindow() {
        return measures.stream().anyMatch(measure -> measure.operation().holdsWindow());
    }
}
