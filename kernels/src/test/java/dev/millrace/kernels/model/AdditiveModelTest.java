package dev.millrace.kernels.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AdditiveModelTest {
    private record Problem(DesignMatrix design, TrainingRows sample) {
        static Problem random(Random random) {
            int rows = 60 + random.nextInt(500);
            double[][] variables = Oracle.randomColumns(random, 3 + random.nextInt(3), rows);
            double[] response = IntStream.range(0, rows)
                    .mapToDouble(row -> variables[1][row] + Math.sin(2 * variables[2][row]) + random.nextGaussian())
                    .toArray();
            List<SmoothTerm> smooths = IntStream.range(2, variables.length)
                    .mapToObj(i -> Oracle.smooth(
                            List.of(Spline.Kind.values()).get(random.nextInt(3)),
                            i,
                            variables[i],
                            4 + random.nextInt(8)))
                    .toList();
            return new Problem(
                    new DesignMatrix(Oracle.linear(2).products(), smooths, List.of()),
                    TrainingRows.of(response, variables));
        }

        double[][] columns() {
            double[][] columns = new double[design.width()][sample.rows()];
            design.fill(sample.variables, 0, sample.rows(), columns);
            return columns;
        }

        Oracle oracle(double[] logWeights) {
            return Oracle.solve(columns(), sample.response, Oracle.penalty(design, logWeights));
        }

        double naiveScore(double[] logWeights) {
            Oracle oracle = oracle(logWeights);
            return sample.rows() * oracle.residualSquares() / Math.pow(sample.rows() - oracle.edf(), 2);
        }

        GcvFit at(double[] logWeights) {
            return GcvFit.of(design.reduce(sample), SmoothingPenalties.of(design), sample.rows(), logWeights);
        }
    }

    @Property(seed = "1", tries = 100)
    void aSplineIsSmoothThroughItsValuesStraightOutsideAndAsRoughAsItSays(@ForAll long seed) {
        Random random = new Random(seed);
        double[] knots = IntStream.range(0, 3 + random.nextInt(8))
                .mapToDouble(i -> i + 0.7 * random.nextDouble())
                .toArray();
        double[] values = random.doubles(knots.length).toArray();
        CubicSplineBasis spline = CubicSplineBasis.cardinal(knots, false).combined(matrix ->
                new double[][] {Vectors.combine(values, matrix, matrix[0].length)});
        DoubleUnaryOperator f = x -> {
            double[][] cell = new double[1][1];
            spline.fill(new double[] {x}, 0, 1, cell, 0);
            return cell[0][0];
        };
        double step = 1e-4;
        DoubleUnaryOperator bend =
                x -> (f.applyAsDouble(x - step) - 2 * f.applyAsDouble(x) + f.applyAsDouble(x + step)) / step / step;

        assertThat(Arrays.stream(knots).map(f).toArray()).containsExactly(values, within(1e-12));
        double integral = 0;
        for (int i = 0; i < knots.length; i++) {
            // A kink or a jump in curvature would make the second difference across a knot unlike those beside it.
            assertThat(bend.applyAsDouble(knots[i])).isCloseTo(bend.applyAsDouble(knots[i] + 2 * step), within(0.1));
            if (i > 0) {
                double left = bend.applyAsDouble(knots[i - 1]);
                double right = bend.applyAsDouble(knots[i]);
                integral += (knots[i] - knots[i - 1]) * (left * left + left * right + right * right) / 3;
            }
        }
        assertThat(bend.applyAsDouble(-3)).isCloseTo(0, within(1e-5));
        assertThat(bend.applyAsDouble(14)).isCloseTo(0, within(1e-5));
        assertThat(Vectors.dot(spline.roughness()[0], spline.roughness()[0]))
                .isCloseTo(integral * Math.pow(knots[knots.length - 1] - knots[0], 3), withinPercentage(0.5));
    }

    @Example
    void knotsAreQuantilesOfTheDistinctValues() {
        assertThat(Spline.over(
                                Spline.Kind.CUBIC,
                                new double[] {7, 0.0, 7, 7, -0.0, -1, -5, 7, 100, 3},
                                3,
                                true,
                                new ThinPlateCache())
                        .shape()
                        .knots())
                .containsExactly(-5, 1.5, 100);
    }

    @Property(seed = "2", tries = 50)
    void eachColumnOfASmoothSumsToZero(@ForAll long seed) {
        Arrays.stream(Problem.random(new Random(seed)).columns())
                .skip(2)
                .forEach(column -> assertThat(Arrays.stream(column).sum()).isCloseTo(0, within(1e-10)));
    }

    @Property(seed = "3", tries = 50)
    void theScoreIsTheNaiveOneAndItsSlopesAreItsDifferences(@ForAll long seed) {
        Random random = new Random(seed);
        Problem problem = Problem.random(random);
        double[] point =
                random.doubles(problem.design().smooths().size(), -2, 6).toArray();
        double step = 1e-4;

        Derivatives derivatives = problem.at(point).derivatives();

        assertThat(problem.at(point).score()).isCloseTo(problem.naiveScore(point), within(1e-10));
        for (int i = 0; i < point.length; i++) {
            GcvFit above = problem.at(Oracle.moved(point, i, step));
            GcvFit below = problem.at(Oracle.moved(point, i, -step));
            assertThat(derivatives.gradient().get(i))
                    .isCloseTo((above.score() - below.score()) / (2 * step), within(1e-8));
            for (int j = 0; j < point.length; j++) {
                double change = above.derivatives().gradient().get(j)
                        - below.derivatives().gradient().get(j);
                assertThat(derivatives.hessian().get(i, j)).isCloseTo(change / (2 * step), within(1e-8));
            }
        }
    }

    @Property(seed = "4", tries = 100)
    void aFitIsThePenalisedSolutionAtAMinimumOfTheScore(@ForAll long seed) {
        Problem problem = Problem.random(new Random(seed));

        FitResult fitted = AdditiveModel.fit(problem.design(), problem.sample());

        double[] best = fitted.smooths().stream()
                .mapToDouble(smooth -> Math.log(smooth.weight()))
                .toArray();
        // The normal equations would lose their digits to a weight that stands for infinity.
        double[] start = PenalisedProblem.of(problem.design(), problem.sample()).start();
        Oracle oracle = problem.oracle(IntStream.range(0, best.length)
                .mapToDouble(i -> Math.min(best[i], start[i] + 18))
                .toArray());
        assertThat(fitted.estimates().coefficients()).containsExactly(oracle.coefficients(), within(1e-3));
        assertThat(fitted.scores().edf()).isCloseTo(oracle.edf(), within(1e-3));
        for (int i = 0; i < best.length; i++) {
            for (double by : new double[] {-0.05, 0.05}) {
                assertThat(problem.at(Oracle.moved(best, i, by)).score())
                        .isGreaterThan(fitted.scores().gcv() * (1 - 1e-6));
            }
        }
    }

    @Property(seed = "5", tries = 30)
    void theUnitOfAVariableAndARepeatOfItsLineChangeNoPrediction(@ForAll long seed, @ForAll Spline.Kind kind) {
        Random random = new Random(seed);
        double[] x = random.doubles(200).toArray();
        double[] y = Arrays.stream(x)
                .map(value -> Math.sin(6 * value) + random.nextGaussian() / 4)
                .toArray();

        double[] plain = predictions(kind, x, y, 1);

        assertThat(predictions(
                        kind, Arrays.stream(x).map(value -> 1.7e9 + 1e8 * value).toArray(), y, 1))
                .containsExactly(plain, within(1e-4));
        assertThat(predictions(
                        kind, Arrays.stream(x).map(value -> 1e200 * value).toArray(), y, 1))
                .containsExactly(plain, within(1e-4));
        if (kind != Spline.Kind.CYCLIC) {
            assertThat(predictions(kind, x, y, 2)).containsExactly(plain, within(1e-3));
        }
    }

    @Example
    void aResponseWithNoNoiseIsFittedExactly() {
        double[] x = IntStream.range(0, 50).asDoubleStream().toArray();
        for (double slope : new double[] {0, 2}) {
            for (double height : new double[] {0, 7}) {
                double[] y =
                        Arrays.stream(x).map(value -> height + slope * value).toArray();
                assertThat(predictions(Spline.Kind.CUBIC, x, y, 1)).containsExactly(y, within(1e-8));
                assertThat(predictions(Spline.Kind.THIN_PLATE, x, y, 1)).containsExactly(y, within(1e-8));
            }
        }
    }

    /** From an intercept, with 2 products also x itself, and s(x). */
    private static double[] predictions(Spline.Kind kind, double[] x, double[] y, int products) {
        DesignMatrix design =
                new DesignMatrix(Oracle.linear(products).products(), List.of(Oracle.smooth(kind, 1, x, 10)), List.of());
        FitResult fitted = AdditiveModel.fit(design, TrainingRows.of(y.clone(), new double[][] {x.clone(), x.clone()}));
        double[] means = new double[x.length];
        new Predictor(design, LinkFunction.IDENTITY, fitted.estimates())
                .predict(new double[][] {x, x}, means, new double[x.length]);
        return means;
    }
}
