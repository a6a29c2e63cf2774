package dev.millrace.internal.report;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.step.models.PlottableFit;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;

/**
 * Evaluates a few models along their first variables.
 *
 * @param groups each one's label, n, r2, edf, error and model, and then the least, mean and most of each variable
 */
record EvaluateModelCurves(PlottableFit fit, Query groups, int variables, long weight)
        implements Task<EvaluateModelCurves.Result> {
    private static final int POINTS = 41;
    private static final int ERROR = 4;
    private static final int MODEL = 5;

    record Result(List<FittedCurves.Group> groups) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        return new Result(Lists.map(
                context.rows(groups),
                row -> new FittedCurves.Group(
                        PreviewRows.shortened(row.text(0)),
                        row.integer(1),
                        ReportQueries.number(row, 2),
                        ReportQueries.number(row, 3),
                        row.cells().get(ERROR),
                        row.isNull(MODEL) ? List.of() : curves(row))));
    }

    private List<List<FittedCurves.Point>> curves(TextRow row) {
        IntToDoubleFunction number =
                cell -> Objects.requireNonNullElse(ReportQueries.number(row, MODEL + 1 + cell), Double.NaN);
        List<PlottableFit.Range> ranges = Lists.indexed(
                fit.numbers().size(),
                i -> new PlottableFit.Range(
                        number.applyAsDouble(3 * i), number.applyAsDouble(3 * i + 1), number.applyAsDouble(3 * i + 2)));
        return Lists.map(
                fit.curves(row.text(MODEL), ranges, variables, POINTS),
                curve -> curve.stream()
                        .filter(estimate -> Double.isFinite(estimate.at()) && Double.isFinite(estimate.mean()))
                        .map(estimate -> new FittedCurves.Point(
                                estimate.at(),
                                estimate.mean(),
                                Double.isFinite(estimate.error()) ? estimate.error() : 0))
                        .toList());
    }
}
