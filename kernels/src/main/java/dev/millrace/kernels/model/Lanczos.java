package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Finds a few eigenvectors of a symmetric matrix from its products with vectors, by Lanczos's iteration. */
final class Lanczos {
    /** A vector is found once its residual is this share of its eigenvalue, or is lost in the rounding of the largest. */
    private static final double CONVERGED = 1e-9;

    private static final int SPARE_STEPS = 6;

    private final int size;
    private final double[][] basis;
    private final double[] diagonal;
    private final double[] beside;

    /** Its algorithm is part of Java's specification, so every machine takes the same steps. */
    private final Random random = new Random(1);

    private int steps;

    private Lanczos(int size) {
        this.size = size;
        basis = new double[size + 1][];
        diagonal = new double[size];
        beside = new double[size];
        restart();
    }

    /** The {@code count} eigenvalues of the greatest absolute value, for a matrix with {@code size} rows. */
    static SymmetricEigen largest(UnaryOperator<double[]> matrix, int size, int count) {
        Lanczos search = new Lanczos(size);
        for (int goal = count + count / 2 + SPARE_STEPS; ; goal += goal / 4) {
            while (search.steps < Math.min(goal, size)) {
                search.step(matrix);
            }
            SymmetricEigen small = SymmetricEigen.ofTridiagonal(
                            Arrays.copyOf(search.diagonal, search.steps), Arrays.copyOf(search.beside, search.steps))
                    .largest(count);
            if (search.steps == size || search.hasFound(small)) {
                return new SymmetricEigen(
                        small.values(),
                        Arrays.stream(small.vectors())
                                .map(weights -> Vectors.combine(weights, search.basis, size))
                                .toArray(double[][]::new));
            }
        }
    }

    private void step(UnaryOperator<double[]> matrix) {
        double[] next = matrix.apply(basis[steps]);
        diagonal[steps] = Vectors.dot(next, basis[steps]);
        Vectors.addMultiple(-diagonal[steps], basis[steps], next, size);
        if (steps > 0) {
            Vectors.addMultiple(-beside[steps - 1], basis[steps - 1], next, size);
        }
        steps++;
        double length = extend(next);
        beside[steps - 1] = length;
        if (length == 0 && steps < size) {
            restart();
        }
    }

    private void restart() {
        double[] vector = new double[size];
        for (int i = 0; i < size; i++) {
            vector[i] = random.nextInt() * 0x1p-31;
        }
        extend(vector);
    }

    /** Adds what is new in a vector, which it takes over, to the basis, and returns its length. */
    private double extend(double[] vector) {
        double[] overlaps = new double[steps];
        double squares;
        // If the overlaps were most of the vector, what is left is largely rounding, which may overlap again.
        do {
            Vectors.dots(vector, size, basis, 0, steps, overlaps);
            Vectors.scale(-1, overlaps);
            Vectors.addCombination(overlaps, basis, vector, size);
            squares = Vectors.dot(vector, vector);
        } while (squares < Vectors.dot(overlaps, overlaps) && steps < size);
        double length = Math.sqrt(squares);
        Vectors.scale(1 / length, vector);
        basis[steps] = vector;
        return length;
    }

    private boolean hasFound(SymmetricEigen small) {
        return IntStream.range(0, small.values().length)
                .allMatch(i -> Math.abs(beside[steps - 1] * small.vectors()[i][steps - 1])
                        <= Math.max(CONVERGED * Math.abs(small.values()[i]), Math.ulp(small.norm())));
    }
}
