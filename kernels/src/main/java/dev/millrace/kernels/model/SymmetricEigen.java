package dev.millrace.kernels.model;

import static java.util.Objects.requireNonNull;

import dev.millrace.kernels.collect.Gather;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.dense.row.decomposition.eig.SymmetricQRAlgorithmDecomposition_DDRM;
import org.ejml.dense.row.decomposition.eig.symm.SymmetricQREigenHelper_DDRM;
import org.ejml.dense.row.decomposition.eig.symm.SymmetricQrAlgorithm_DDRM;

/** Eigenvalues of a symmetric matrix, from the greatest down, each with a vector of length 1. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record SymmetricEigen(double[] values, double[][] vectors) {
    private static final int MAX_ITERATIONS_PER_ROW = 500;

    static SymmetricEigen of(DMatrixRMaj matrix) {
        SymmetricQRAlgorithmDecomposition_DDRM found = new SymmetricQRAlgorithmDecomposition_DDRM(true);
        if (MatrixFeatures_DDRM.hasUncountable(matrix) || !found.decompose(matrix.copy())) {
            throw UnfittableException.overflow("estimates");
        }
        return sorted(
                matrix.numRows, i -> found.getEigenvalue(i).real, i -> requireNonNull(found.getEigenVector(i)).data);
    }

    /** For the matrix with this diagonal, and the first entries of {@code beside} next to it. It overwrites both. */
    static SymmetricEigen ofTridiagonal(double[] diagonal, double[] beside) {
        DMatrixRMaj vectors = CommonOps_DDRM.identity(diagonal.length);
        SymmetricQREigenHelper_DDRM rotations = new SymmetricQREigenHelper_DDRM();
        rotations.init(diagonal, beside, diagonal.length);
        rotations.setQ(vectors);
        SymmetricQrAlgorithm_DDRM found = new SymmetricQrAlgorithm_DDRM(rotations);
        found.setMaxIterations(MAX_ITERATIONS_PER_ROW * diagonal.length);
        found.setFastEigenvalues(false);
        if (!found.process(diagonal.length, null, null)) {
            throw UnfittableException.overflow("estimates");
        }
        double[][] rows = Vectors.rows(vectors);
        return sorted(diagonal.length, found::getEigenvalue, i -> rows[i]);
    }

    private static SymmetricEigen sorted(int count, IntToDoubleFunction value, IntFunction<double[]> vector) {
        Integer[] order = new Integer[count];
        Arrays.setAll(order, i -> i);
        Arrays.sort(order, Comparator.comparingDouble(i -> -value.applyAsDouble(i)));
        SymmetricEigen sorted = new SymmetricEigen(new double[count], new double[count][]);
        Arrays.setAll(sorted.values, i -> value.applyAsDouble(order[i]));
        Arrays.setAll(sorted.vectors, i -> vector.apply(order[i]));
        return sorted;
    }

    /** Those of the greatest absolute value, in the same order. */
    SymmetricEigen largest(int count) {
        int positive = 0;
        for (int negative = 0; positive + negative < count; ) {
            if (Math.abs(values[positive]) >= Math.abs(values[values.length - 1 - negative])) {
                positive++;
            } else {
                negative++;
            }
        }
        int[] kept = IntStream.concat(
                        IntStream.range(0, positive), IntStream.range(values.length - count + positive, values.length))
                .toArray();
        return new SymmetricEigen(
                Gather.doubles(values, kept),
                Arrays.stream(kept).mapToObj(i -> vectors[i]).toArray(double[][]::new));
    }

    /** The greatest absolute value. */
    double norm() {
        return Math.max(Math.abs(values[0]), Math.abs(values[values.length - 1]));
    }
}
