package dev.millrace.kernels.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

class GeneralisedAdditiveModelTest {
    /** An offset, a line, a spline for one level, a random effect and a spline, over rows that often repeat. */
    private record Problem(DesignMatrix design, GlmFamily family, TrainingRows sample) {
        static Problem random(Random random, GlmFamily family) {
            int rows = 150 + random.nextInt(200);
            double[][] variables = IntStream.of(2, 2, 7, 3, 6)
                    .mapToObj(bound -> random.ints(rows, 0, bound)
                            .mapToDouble(value -> bound == 2 ? value / 8.0 : value)
                            .toArray())
                    .toArray(double[][]::new);
            double[] response = IntStream.range(0, rows)
                    .mapToDouble(row -> {
                        double effect =
                                Math.sin(variables[2][row]) + Math.cos(variables[4][row]) + variables[3][row] / 3;
                        return switch (family) {
                            case BINOMIAL -> effect + 2 * random.nextGaussian() > 0 ? 1 : 0;
                            case POISSON -> Math.floor(Math.exp(effect / 2) * random.nextExponential());
                            case GAMMA -> random.nextExponential() / (4 + effect);
                        };
                    })
                    .toArray();
            List<SmoothTerm> smooths = List.of(
                    new SmoothTerm(
                            2,
                            Spline.over(Spline.Kind.THIN_PLATE, variables[2], 5, true, new ThinPlateCache()),
                            new InteractionTerm(List.of(new InteractionTerm.Multiplier(3, 1)))),
                    new SmoothTerm(3, new RandomEffect(3), InteractionTerm.ONE),
                    Oracle.smooth(List.of(Spline.Kind.values()).get(random.nextInt(3)), 4, variables[4], 5));
            return new Problem(
                    new DesignMatrix(Oracle.linear(2).products(), smooths, List.of(new Offset(0, false))),
                    family,
                    TrainingRows.weighted(response, random.doubles(rows, 0.5, 2).toArray(), variables));
        }

        /** By the textbook's iteration over the whole matrix, from a constant mean. */
        double naiveScore(double[] logWeights) {
            int rows = sample.rows();
            double[][] columns = new double[design.width()][rows];
            design.fill(sample.variables, 0, rows, columns);
            double[] predictors = new double[rows];
            Arrays.fill(predictors, family == GlmFamily.GAMMA ? 1 : 0);
            double edf = 0;
            for (int step = 0; step < 15; step++) {
                double[][] weighted = new double[columns.length][rows];
                double[] working = new double[rows];
                for (int row = 0; row < rows; row++) {
                    double mean = family.link().mean(predictors[row]);
                    double root = Math.sqrt(sample.weights[row] * family.variance(mean));
                    double residual =
                            (sample.response[row] - mean) / family.link().slope(mean);
                    working[row] = root * (predictors[row] - sample.variables[0][row] + residual);
                    for (int column = 0; column < columns.length; column++) {
                        weighted[column][row] = root * columns[column][row];
                    }
                }
                Oracle oracle = Oracle.solve(weighted, working, Oracle.penalty(design, logWeights));
                edf = oracle.edf();
                DMatrixRMaj sums = CommonOps_DDRM.multTransA(new DMatrixRMaj(columns), oracle.solution(), null);
                Arrays.setAll(predictors, row -> sums.get(row) + sample.variables[0][row]);
            }
            double deviance = family.deviance(sample, family.link().means(predictors));
            return family == GlmFamily.GAMMA
                    ? rows * deviance / Math.pow(rows - edf, 2)
                    : (deviance + 2 * edf) / rows - 1;
        }
    }

    @Property(seed = "1", tries = 20)
    void theScoreIsTheNaiveOneAndItsSlopesAreItsDifferences(@ForAll long seed, @ForAll GlmFamily family) {
        Random random = new Random(seed);
        Problem problem = Problem.random(random, family);
        PenalisedLikelihood likelihood = new PenalisedLikelihood(problem.design(), family, problem.sample());
        LikelihoodFit first = likelihood.firstFit();
        double[] point = Arrays.stream(first.fit().logWeights())
                .map(weight -> weight + random.nextGaussian())
                .toArray();
        double step = 3e-3;

        LikelihoodFit fit = likelihood.fitAt(point, first).orElseThrow();

        assertThat(fit.score()).isCloseTo(problem.naiveScore(point), within(1e-8));
        for (int i = 0; i < point.length; i++) {
            LikelihoodFit above =
                    likelihood.fitAt(Oracle.moved(point, i, step), first).orElseThrow();
            LikelihoodFit below =
                    likelihood.fitAt(Oracle.moved(point, i, -step), first).orElseThrow();
            assertThat(fit.derivatives().gradient().get(i))
                    .isCloseTo((above.score() - below.score()) / (2 * step), within(5e-7));
            DMatrixRMaj change = CommonOps_DDRM.subtract(
                    above.derivatives().gradient(), below.derivatives().gradient(), null);
            CommonOps_DDRM.divide(change, 2 * step);
            assertThat(CommonOps_DDRM.extractRow(fit.derivatives().hessian(), i, null).data)
                    .containsExactly(change.data, within(5e-7));
        }
    }

    @Property(seed = "2", tries = 12)
    void aFitIsAtAMinimumOfTheNaiveScore(@ForAll long seed, @ForAll GlmFamily family) {
        Problem problem = Problem.random(new Random(seed), family);

        FitResult fitted = GeneralisedAdditiveModel.fit(problem.design(), family, problem.sample());

        double[] best = fitted.smooths().stream()
                .mapToDouble(smooth -> Math.log(smooth.weight()))
                .toArray();
        assertThat(fitted.scores().gcv()).isCloseTo(problem.naiveScore(best), within(1e-7));
        for (int i = 0; i < best.length; i++) {
            for (double by : new double[] {-0.1, 0.1}) {
                assertThat(problem.naiveScore(Oracle.moved(best, i, by)))
                        .isGreaterThan(fitted.scores().gcv() - 2e-6);
            }
        }
    }

    @Property(seed = "3", tries = 20)
    void aLevelWithOnlyZerosIsSeparationUntilItHasAnotherResponse(@ForAll long seed, @ForAll boolean isBinomial) {
        Random random = new Random(seed);
        int rows = 100 + random.nextInt(3000);
        int rare = 3 + random.nextInt(10);
        double[] x = random.doubles(rows).toArray();
        double[] level =
                IntStream.range(0, rows).mapToDouble(row -> row < rare ? 1 : 0).toArray();
        double[] response = IntStream.range(0, rows)
                .mapToDouble(row -> row < rare ? 0 : row % 2)
                .toArray();
        DesignMatrix design = new DesignMatrix(
                Oracle.linear(2).products(), List.of(Oracle.smooth(Spline.Kind.CUBIC, 0, x, 6)), List.of());
        GlmFamily family = isBinomial ? GlmFamily.BINOMIAL : GlmFamily.POISSON;

        assertThatThrownBy(() -> GeneralisedAdditiveModel.fit(
                        design, family, TrainingRows.of(response.clone(), new double[][] {x.clone(), level.clone()})))
                .hasMessageStartingWith("separation");

        response[0] = 1;
        double[] estimates = GeneralisedAdditiveModel.fit(
                        design, family, TrainingRows.of(response, new double[][] {x, level}))
                .estimates()
                .coefficients();
        assertThat(estimates[0] + estimates[1]).isCloseTo(-Math.log(isBinomial ? rare - 1 : rare), within(0.5));
    }
}
