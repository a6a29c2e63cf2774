package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.kernels.model.DesignMatrix;
import dev.millrace.kernels.model.FitResult;
import dev.millrace.kernels.model.FitScores;
import dev.millrace.kernels.model.Predictor;
import dev.millrace.kernels.model.SmoothTerm;
import dev.millrace.kernels.model.TrainingRows;
import dev.millrace.kernels.model.UnfittableException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits one group at a time. */
record GroupFitter(FitMethod method, ModelFormula formula, List<Column> groups) implements Serializable {
    /** A group's row: it has either a model, as text, or an error. */
    record Outcome(
            int rows,
            FitScores scores,
            @Nullable String model,
            @Nullable String error) {}

    /** The columns that {@link #fit} expects first among its inputs: the variables, then the response. */
    List<ModelInputs.Source> sources() {
        return Lists.plus(
                Lists.map(formula.variables(), ModelVariable::source), ModelInputs.Source.number(formula.response()));
    }

    /** The columns of the groups and of the formula. */
    List<Column> columns() {
        return Lists.union(groups, formula.columns());
    }

    Outcome fit(ModelInputs inputs, int[] group) {
        int[] rows = completeRows(inputs, group);
        try {
            return fitComplete(inputs, rows);
        } catch (UnfittableException unfittable) {
            return new Outcome(rows.length, FitScores.NONE, null, unfittable.getMessage());
        }
    }

    private int[] completeRows(ModelInputs inputs, int[] group) {
        int[] rows = group.clone();
        int count = rows.length;
        for (int column = 0; column <= formula.variables().size(); column++) {
            double[] values = inputs.column(column);
            int kept = 0;
            for (int i = 0; i < count; i++) {
                rows[kept] = rows[i];
                kept += Double.isNaN(values[rows[i]]) ? 0 : 1;
            }
            count = kept;
        }
        return Arrays.copyOf(rows, count);
    }

    private Outcome fitComplete(ModelInputs inputs, int[] rows) {
        if (rows.length == 0) {
            throw new UnfittableException("no row has a value in every column of the formula");
        }
        int count = formula.variables().size();
        double[] response = finite(inputs.take(count, rows), formula.response());
        double[][] values = new double[count][];
        List<FittedModel.Input> used = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ModelVariable variable = formula.variables().get(i);
            values[i] = finite(inputs.take(i, rows), variable.column());
            List<String> levels = variable.isFactor() ? numberLevels(variable, values[i], inputs) : List.of();
            used.add(new FittedModel.Input(variable.column().name(), levels));
        }
        List<Contrasts.NamedTerm> columns = Contrasts.columns(formula, Lists.map(used, FittedModel.Input::levels));
        DesignMatrix design = new DesignMatrix(
                Lists.map(columns, Contrasts.NamedTerm::product),
                Lists.map(formula.smooths(), spec -> smooth(spec, values)));
        FitResult fitted = method.fit(design, new TrainingRows(response, values));
        List<String> names = new ArrayList<>(Lists.map(columns, Contrasts.NamedTerm::name));
        for (ModelFormula.SmoothSpec spec : formula.smooths()) {
            names.addAll(Lists.indexed(spec.knots() - 1, i -> label(spec) + "." + (i + 1)));
        }
        Predictor predictor = new Predictor(design, method.link(), fitted.estimates());
        FittedModel model = new FittedModel(
                method.kind(), formula.text(), Column.names(groups), used, names, fitted.smoothing(), predictor);
        return new Outcome(rows.length, fitted.scores(), ModelJson.write(model), null);
    }

    private static double[] finite(double[] values, Column column) {
        for (double value : values) {
            if (Double.isInfinite(value)) {
                throw new UnfittableException(
                        "'" + column.name() + "' has an infinite value. Remove its row with 'filter'");
            }
        }
        return values;
    }

    /** Finds a factor's levels in this group, and replaces each value by the position of its level. */
    private static List<String> numberLevels(ModelVariable variable, double[] values, ModelInputs inputs) {
        List<String> levels = variable.isFlag()
                ? List.of("FALSE", "TRUE")
                : Arrays.stream(values)
                        .mapToObj(inputs::text)
                        .distinct()
                        .sorted(variable.levelOrder())
                        .toList();
        if (levels.size() == 1) {
            throw new UnfittableException(
                    "the factor " + variable.label() + " needs two levels, but has only '" + levels.get(0) + "'");
        }
        inputs.toLevels(values, levels);
        return levels;
    }

    private SmoothTerm smooth(ModelFormula.SmoothSpec spec, double[][] values) {
        try {
            return SmoothTerm.over(spec.variable(), values[spec.variable()], spec.knots());
        } catch (UnfittableException unfittable) {
            throw new UnfittableException(label(spec) + " cannot be fitted: " + unfittable.getMessage());
        }
    }

    private String label(ModelFormula.SmoothSpec spec) {
        return "s(" + formula.variables().get(spec.variable()).label() + ")";
    }
}
