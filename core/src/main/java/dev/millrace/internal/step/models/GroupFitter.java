package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.kernels.model.DesignMatrix;
import dev.millrace.kernels.model.FitResult;
import dev.millrace.kernels.model.FitScores;
import dev.millrace.kernels.model.Offset;
import dev.millrace.kernels.model.Predictor;
import dev.millrace.kernels.model.SmoothTerm;
import dev.millrace.kernels.model.ThinPlateCache;
import dev.millrace.kernels.model.TrainingRows;
import dev.millrace.kernels.model.UnfittableException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits one group at a time. */
record GroupFitter(
        FitMethod method, ModelFormula formula, @Nullable Column weights, List<Column> groups) implements Serializable {
    /** A penalised likelihood holds about this many arrays of doubles, besides the columns of its design. */
    private static final int WORKING_ARRAYS = 24;

    /** A group's row: it has either a model, as text, or an error. */
    record Outcome(
            int rows,
            FitScores scores,
            @Nullable String model,
            @Nullable String error) {}

    /** The keys, and the sources in the order that {@link #fit} expects: the variables, the response, and any weights. */
    GroupInputs inputs() {
        return new GroupInputs(
                groups,
                Lists.concat(
                        Lists.map(formula.variables(), ModelVariable::source),
                        Lists.map(withWeights(List.of(formula.response())), ModelInputs.Source::number)));
    }

    /** The columns in which a row needs a value. */
    List<Column> used() {
        return Lists.distinct(withWeights(formula.columns()));
    }

    private List<Column> withWeights(List<Column> columns) {
        return weights == null ? columns : Lists.plus(columns, weights);
    }

    List<Column> columns() {
        return Lists.union(groups, used());
    }

    /** What a group takes in the heap, in columns that each have room for three doubles a row. */
    int heapColumns() {
        if (!method.hasSmooths() || method.family() == null) {
            return used().size();
        }
        int design = formula.terms().size()
                + formula.smooths().stream().mapToInt(SmoothSpec::leastWidth).sum();
        return used().size() + formula.smooths().size() + (WORKING_ARRAYS + design) / 3;
    }

    /** @param rows those of one group that have a value in each source */
    Outcome fit(ModelInputs inputs, int[] rows, ThinPlateCache cache) {
        int counted = weights == null
                ? rows.length
                : (int) Arrays.stream(weightsOf(inputs, rows))
                        .filter(weight -> weight != 0)
                        .count();
        try {
            return fitComplete(inputs, rows, counted, cache);
        } catch (UnfittableException unfittable) {
            return new Outcome(counted, FitScores.NONE, null, unfittable.getMessage());
        }
    }

    private double[] weightsOf(ModelInputs inputs, int[] rows) {
        return inputs.take(formula.variables().size() + 1, rows);
    }

    /** As in R, rows of no weight are not counted, but still have a say in the levels and the knots. */
    private Outcome fitComplete(ModelInputs inputs, int[] rows, int counted, ThinPlateCache cache) {
        if (counted == 0) {
            throw new UnfittableException("no row has a value in every column of the formula"
                    + (weights == null ? "" : ", and a weight above 0"));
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
        formula.offsets().forEach(offset -> checkLogarithm(offset, values[offset.variable()]));
        List<List<String>> levels = Lists.map(used, FittedModel.Input::levels);
        List<SmoothSpec.NamedSmooth> smooths =
                Lists.flatMap(formula.smooths(), spec -> spec.over(formula.variables(), levels, values, cache));
        List<SmoothTerm> smoothTerms = Lists.map(smooths, SmoothSpec.NamedSmooth::term);
        List<Contrasts.NamedTerm> columns = Contrasts.columns(
                formula,
                levels,
                smoothTerms.stream().mapToLong(SmoothTerm::width).sum());
        DesignMatrix design =
                new DesignMatrix(Lists.map(columns, Contrasts.NamedTerm::product), smoothTerms, formula.offsets());
        FitResult fitted = method.fit(
                design,
                weights == null
                        ? TrainingRows.of(response, values)
                        : TrainingRows.weighted(response, checked(weightsOf(inputs, rows), weights), values));
        FittedModel model = new FittedModel(
                method.kind(),
                formula.text(),
                Column.names(groups),
                used,
                names(columns, smooths),
                Lists.zip(smooths, fitted.smooths(), (smooth, found) -> new FittedModel.Smooth(smooth.name(), found)),
                new Predictor(design, method.link(), fitted.estimates()));
        return new Outcome(counted, fitted.scores(), ModelJson.write(model), null);
    }

    private static List<String> names(List<Contrasts.NamedTerm> columns, List<SmoothSpec.NamedSmooth> smooths) {
        return Lists.concat(
                Lists.map(columns, Contrasts.NamedTerm::name),
                Lists.flatMap(
                        smooths, smooth -> Lists.indexed(smooth.term().width(), i -> smooth.name() + "." + (i + 1))));
    }

    private void checkLogarithm(Offset offset, double[] values) {
        if (offset.isLogarithm() && Arrays.stream(values).anyMatch(value -> value <= 0)) {
            String name = formula.variables().get(offset.variable()).column().name();
            throw new UnfittableException(
                    "'" + name + "' has a value of 0 or less, which has no logarithm. Remove its row with 'filter'");
        }
    }

    private static double[] checked(double[] weights, Column column) {
        if (Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
            throw new UnfittableException(
                    "'" + column.name() + "' has a negative weight. Remove its row with 'filter'");
        }
        return finite(weights, column);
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
}
