package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Finds a minimum of a penalised likelihood's score over the log weights of the penalties, by Newton's method. See Wood,
 * Pya and Säfken, "Smoothing parameter and model selection for general smooth models", JASA, 2016. The score can have
 * several minima, so the lengths of the steps and the tolerance are mgcv's, and lead to the one that it finds.
 */
record OuterSearch(LikelihoodFit from, Derivatives derivatives) {
    private static final int MAX_STEPS = 200;
    private static final double CONVERGED = 1e-6;
    private static final double LONGEST_NEWTON_STEP = 5;
    private static final int MAX_TRIES = 30;

    /** In the first steps, the search turns to steepest descent after so many tries of Newton's direction. */
    private static final int NEWTON_TRIES = 4;

    private static final int FIRST_STEPS = 9;

    /** The first tries count only if their gain is roughly what the derivatives predict. */
    private static final int CHECKED_TRIES = 6;

    private static final double MAX_PREDICTION_ERROR = 0.8;

    /** Newton's step, as if the score curved upwards in every direction. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record NewtonStep(double[] step, boolean isConvex, boolean isSaddle) {}

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Trial(double[] step, LikelihoodFit fit) {}

    static LikelihoodFit minimise(LikelihoodFit start) {
        if (start.fit().penalties().count() == 0) {
            return start;
        }
        OuterSearch here = new OuterSearch(start, start.derivatives());
        int[] moving = here.weightsWithSlope();
        for (int step = 0; step < MAX_STEPS; step++) {
            NewtonStep newton = here.newtonStep(moving);
            Optional<LikelihoodFit> next = here.advance(newton, step < FIRST_STEPS);
            if (next.isEmpty()) {
                return here.from;
            }
            double gain = here.from.score() - next.get().score();
            here = new OuterSearch(next.get(), next.get().derivatives());
            boolean isFlat = !newton.isSaddle() && here.largestGradient() <= 5 * here.tolerance();
            if (isFlat && gain <= here.tolerance()) {
                return here.from;
            }
            moving = isFlat ? here.weightsWhere(weight -> true) : here.weightsThatMatter();
        }
        throw UnfittableException.endlessSearch(MAX_STEPS);
    }

    private double tolerance() {
        return CONVERGED * from.scale();
    }

    private double largestGradient() {
        return CommonOps_DDRM.elementMaxAbs(derivatives.gradient());
    }

    private int[] weightsWithSlope() {
        return weightsWhere(i -> Math.abs(derivatives.gradient().get(i)) > tolerance());
    }

    /** A weight that no longer matters would make the Hessian singular. */
    private int[] weightsThatMatter() {
        return weightsWhere(i -> Math.max(
                        Math.abs(derivatives.gradient().get(i)),
                        Math.abs(derivatives.hessian().get(i, i)))
                > tolerance() / 10);
    }

    /** All of them, if none passes. */
    private int[] weightsWhere(IntPredicate test) {
        int count = derivatives.gradient().numRows;
        int[] passing = IntStream.range(0, count).filter(test).toArray();
        return passing.length > 0 ? passing : IntStream.range(0, count).toArray();
    }

    private NewtonStep newtonStep(int[] moving) {
        int count = moving.length;
        SymmetricEigen eigen =
                SymmetricEigen.of(CommonOps_DDRM.extract(derivatives.hessian(), moving, count, moving, count, null));
        double[] gradient = Gather.doubles(derivatives.gradient().data, moving);
        double flattest = Math.max(1e-11 * eigen.norm(), Double.MIN_NORMAL);
        double[] lengths = new double[count];
        Arrays.setAll(
                lengths,
                i -> -Vectors.dot(eigen.vectors()[i], gradient) / Math.max(Math.abs(eigen.values()[i]), flattest));
        double[] ofMoving = Vectors.combine(lengths, eigen.vectors(), count);
        double share = Math.min(1, LONGEST_NEWTON_STEP / CommonOps_DDRM.elementMaxAbs(new DMatrixRMaj(ofMoving)));
        double[] step = new double[derivatives.gradient().numRows];
        IntStream.range(0, count).forEach(i -> step[moving[i]] = share * ofMoving[i]);
        double least = eigen.values()[count - 1];
        double noise = 1.5e-8 * (count == 1 ? from.scale() : Math.abs(eigen.values()[0]));
        return new NewtonStep(step, least >= flattest, least < -noise);
    }

    /** A fit with a lower score. Where the Hessian is not positive definite, steepest descent is tried too. */
    private Optional<LikelihoodFit> advance(NewtonStep newton, boolean mayTurn) {
        if (largestGradient() == 0) {
            return Optional.empty();
        }
        double[] step = newton.step();
        boolean hasTurned = false;
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            if (tries == NEWTON_TRIES && mayTurn) {
                double[] gradient = derivatives.gradient().data;
                double length = Math.min(2 * Math.sqrt(Vectors.dot(step, step)), 2);
                step = times(-length / Math.sqrt(Vectors.dot(gradient, gradient)), gradient);
                hasTurned = true;
            }
            boolean isChecked = tries < CHECKED_TRIES;
            Optional<LikelihoodFit> better = attempt(step)
                    .filter(trial -> trial.fit().score() < from.score() && (!isChecked || matchesPrediction(trial)))
                    .map(Trial::fit);
            if (better.isPresent()) {
                return newton.isConvex() || hasTurned ? better : Optional.of(orSteepestDescent(better.get()));
            }
            step = times(0.5, step);
        }
        return Optional.empty();
    }

    /** Tries steps down the gradient, each half as long as the last, and returns the best unless Newton's fit is better. */
    private LikelihoodFit orSteepestDescent(LikelihoodFit newtonFit) {
        double[] step = times(-1 / largestGradient(), derivatives.gradient().data);
        LikelihoodFit best = null;
        for (int tries = 0; tries < MAX_TRIES; tries++, step = times(0.5, step)) {
            Trial trial = attempt(step).orElse(null);
            if (trial == null) {
                continue;
            }
            if (best == null || (trial.fit().score() <= best.score() && matchesPrediction(trial))) {
                best = trial.fit();
            } else if (best.score() < from.score() && trial.fit().score() > best.score()) {
                break;
            }
        }
        return best != null && best.score() < newtonFit.score() ? best : newtonFit;
    }

    private Optional<Trial> attempt(double[] step) {
        PenalisedLikelihood likelihood = from.likelihood();
        double[] logWeights = likelihood.problem().moved(from.fit().logWeights(), step, 1);
        return likelihood.fitAt(logWeights, from).map(fit -> new Trial(step, fit));
    }

    private boolean matchesPrediction(Trial trial) {
        DMatrixRMaj step = new DMatrixRMaj(trial.step());
        double predicted = CommonOps_DDRM.dot(step, derivatives.gradient())
                + CommonOps_DDRM.dot(step, CommonOps_DDRM.mult(derivatives.hessian(), step, null)) / 2;
        double change = trial.fit().score() - from.score();
        return Math.abs(predicted - change)
                < MAX_PREDICTION_ERROR * (Math.max(Math.abs(predicted), Math.abs(change)) + tolerance());
    }

    private static double[] times(double factor, double[] step) {
        return Arrays.stream(step).map(length -> factor * length).toArray();
    }
}
