package dev.millrace.models;

import dev.millrace.kernels.model.Design;
import dev.millrace.kernels.model.Fitted;
import dev.millrace.kernels.model.Predictor;
import dev.millrace.kernels.model.Sample;
import dev.millrace.kernels.model.Scores;
import dev.millrace.kernels.model.Smooth;
import dev.millrace.kernels.model.Unfittable;
import dev.millrace.sql.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits one group at a time. */
record Fitter(Method method, Formula formula, List<Column> groups) implements Serializable {
    /** A group's row: it has either a model, as text, or an error. */
    record Outcome(
            int rows,
            Scores scores,
            @Nullable String model,
            @Nullable String error) {}

    /** The columns that {@link #fit} expects first among its inputs: the variables, then the response. */
    List<Inputs.Source> sources() {
        return Stream.concat(
                        formula.variables().stream().map(Variable::source),
                        Stream.of(Inputs.Source.number(formula.response())))
                .toList();
    }

    Outcome fit(Inputs inputs, int[] group) {
        int[] rows = completeRows(inputs, group);
        try {
            return fitComplete(inputs, rows);
        } catch (Unfittable unfittable) {
            return new Outcome(rows.length, Scores.NONE, null, unfittable.getMessage());
        }
    }

    private int[] completeRows(Inputs inputs, int[] group) {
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

    private Outcome fitComplete(Inputs inputs, int[] rows) {
        if (rows.length == 0) {
            throw new Unfittable("no row has a value in every column of the formula");
        }
        int count = formula.variables().size();
        double[] response = finite(inputs.take(count, rows), formula.response());
        double[][] values = new double[count][];
        List<Model.Input> used = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Variable variable = formula.variables().get(i);
            values[i] = finite(inputs.take(i, rows), variable.column());
            List<String> levels = variable.isFactor() ? numberLevels(variable, values[i], inputs) : List.of();
            used.add(new Model.Input(variable.column().name(), levels));
        }
        List<Contrasts.Named> columns = Contrasts.columns(
                formula, used.stream().map(Model.Input::levels).toList());
        Design design = new Design(
                columns.stream().map(Contrasts.Named::product).toList(),
                formula.curves().stream().map(curve -> smooth(curve, values)).toList());
        Fitted fitted = method.fit(design, new Sample(response, values));
        Model model = new Model(
                method.kind(),
                formula.text(),
                Column.names(groups),
                used,
                Stream.concat(
                                columns.stream().map(Contrasts.Named::name),
                                formula.curves().stream().flatMap(this::names))
                        .toList(),
                fitted.smoothing(),
                new Predictor(design, method.link(), fitted.estimates()));
        return new Outcome(rows.length, fitted.scores(), ModelText.write(model), null);
    }

    private static double[] finite(double[] values, Column column) {
        for (double value : values) {
            if (Double.isInfinite(value)) {
                throw new Unfittable("'" + column.name() + "' has an infinite value. Remove its row with 'filter'");
            }
        }
        return values;
    }

    /** Finds a factor's levels in this group, and replaces each value by the position of its level. */
    private static List<String> numberLevels(Variable variable, double[] values, Inputs inputs) {
        List<String> levels = variable.isFlag()
                ? List.of("FALSE", "TRUE")
                : Arrays.stream(values)
                        .mapToObj(inputs::text)
                        .distinct()
                        .sorted(variable.levelOrder())
                        .toList();
        if (levels.size() == 1) {
            throw new Unfittable(
                    "the factor " + variable.label() + " needs two levels, but has only '" + levels.get(0) + "'");
        }
        inputs.toLevels(values, levels);
        return levels;
    }

    private Smooth smooth(Formula.Curve curve, double[][] values) {
        try {
            return Smooth.over(curve.variable(), values[curve.variable()], curve.knots());
        } catch (Unfittable unfittable) {
            throw new Unfittable(label(curve) + " cannot be fitted: " + unfittable.getMessage());
        }
    }

    private Stream<String> names(Formula.Curve curve) {
        return IntStream.range(1, curve.knots()).mapToObj(number -> label(curve) + "." + number);
    }

    private String label(Formula.Curve curve) {
        return "s(" + formula.variables().get(curve.variable()).label() + ")";
    }
}
