package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.kernels.model.InteractionTerm;
import dev.millrace.kernels.model.RandomEffect;
import dev.millrace.kernels.model.SmoothBasis;
import dev.millrace.kernels.model.SmoothTerm;
import dev.millrace.kernels.model.Spline;
import dev.millrace.kernels.model.ThinPlateCache;
import dev.millrace.kernels.model.UnfittableException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A term {@code s(variable, k = k, bs = basis, by = by)}. Variables are indexes among those of the formula.
 */
record SmoothSpec(
        int variable, Basis basis, int k, @Nullable Integer by) implements Serializable {
    /** By mgcv's names. */
    enum Basis {
        CR(Spline.Kind.CUBIC),
        TP(Spline.Kind.THIN_PLATE),
        CC(Spline.Kind.CYCLIC),
        RE(null);

        /** Null for a random effect. */
        final Spline.@Nullable Kind spline;

        Basis(Spline.@Nullable Kind spline) {
            this.spline = spline;
        }

        static Optional<Basis> named(String name) {
            return Arrays.stream(values())
                    .filter(basis -> basis.text().equals(name))
                    .findFirst();
        }

        static Basis of(Spline.Kind kind) {
            return Arrays.stream(values())
                    .filter(basis -> basis.spline == kind)
                    .findFirst()
                    .orElseThrow();
        }

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A smooth, with its name in mgcv. */
    record NamedSmooth(String name, SmoothTerm term) {}

    /** The fewest columns that it can have, whatever the rows. */
    int leastWidth() {
        return basis.spline == null ? 1 : basis.spline.functions(k) - 1;
    }

    /** One smooth, or one for each level of a factor {@code by}. All have the basis that suits all the rows. */
    List<NamedSmooth> over(
            List<ModelVariable> variables, List<List<String>> levels, double[][] values, ThinPlateCache cache) {
        String name = "s(" + variables.get(variable).label() + ")";
        if (by == null) {
            return List.of(smooth(name, basis(name, levels, values, true, cache), InteractionTerm.ONE));
        }
        int multiplier = by;
        String prefix = name + ":" + variables.get(multiplier).label();
        List<String> own = levels.get(multiplier);
        // A smooth that is multiplied by a varying number is not collinear with the intercept, so it is not centred.
        boolean centred =
                !own.isEmpty() || Arrays.stream(values[multiplier]).allMatch(value -> value == values[multiplier][0]);
        SmoothBasis shared = basis(name, levels, values, centred, cache);
        return own.isEmpty()
                ? List.of(smooth(prefix, shared, times(multiplier, InteractionTerm.Multiplier.VALUE)))
                : Lists.indexed(own.size(), level -> smooth(prefix + own.get(level), shared, times(multiplier, level)));
    }

    private static InteractionTerm times(int variable, int level) {
        return new InteractionTerm(List.of(new InteractionTerm.Multiplier(variable, level)));
    }

    private NamedSmooth smooth(String name, SmoothBasis functions, InteractionTerm multiplier) {
        return new NamedSmooth(name, new SmoothTerm(variable, functions, multiplier));
    }

    private SmoothBasis basis(
            String name, List<List<String>> levels, double[][] values, boolean centred, ThinPlateCache cache) {
        try {
            return basis.spline == null
                    ? new RandomEffect(levels.get(variable).size())
                    : Spline.over(basis.spline, values[variable], k, centred, cache);
        } catch (UnfittableException unfittable) {
            throw new UnfittableException(name + " cannot be fitted: " + unfittable.getMessage());
        }
    }
}
