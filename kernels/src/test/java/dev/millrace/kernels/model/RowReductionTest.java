package dev.millrace.kernels.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowReductionTest {
    /** The middle smooth has few values, so the rows are split by it. With 300, its means fill two tiles. */
    @ParameterizedTest
    @ValueSource(ints = {12, 300})
    void splittingRowsIntoMeansAndDifferencesKeepsTheirCrossProducts(int values) {
        int rows = 1500;
        Random random = new Random(values);
        double[][] x = {
            random.doubles(rows).toArray(),
            random.ints(rows, 0, values).asDoubleStream().toArray(),
            random.doubles(rows).toArray()
        };
        TrainingRows sample = TrainingRows.weighted(
                random.doubles(rows).toArray(), random.doubles(rows, 0.1, 2).toArray(), x);
        DesignMatrix design = new DesignMatrix(
                List.of(InteractionTerm.ONE),
                List.of(
                        Oracle.smooth(Spline.Kind.CUBIC, 0, x[0], 4),
                        Oracle.smooth(Spline.Kind.THIN_PLATE, 1, x[1], 8),
                        Oracle.smooth(Spline.Kind.CYCLIC, 2, x[2], 5)),
                List.of());
        int width = design.width();
        double[][] columns = new double[width][rows];
        design.fill(sample.variables, 0, rows, columns);

        IncrementalQr triangle = design.reduce(sample);

        DMatrixRMaj products = CommonOps_DDRM.multTransA(triangle.square(), triangle.square(), null);
        for (int i = 0; i < width; i++) {
            for (int j = 0; j < width; j++) {
                assertThat(products.get(i, j))
                        .isCloseTo(Vectors.dot(columns[i], Vectors.times(sample.weights, columns[j])), within(1e-9));
            }
        }
        double[] coefficients = random.doubles(width).toArray();
        double[] residuals = Vectors.combine(coefficients, columns, rows);
        Vectors.addMultiple(-1, sample.response, residuals, rows);
        assertThat(triangle.residualSquares(coefficients))
                .isCloseTo(Vectors.dot(residuals, Vectors.times(sample.weights, residuals)), within(1e-8));
    }

    @Test
    void hashesThatDifferOnlyInTheirLowBitsAreStillSorted() {
        long[] keys = {-1, 3, 1L << 62, 2, -2};
        assertThat(Arrays.stream(RadixSort.orderOfHashes(keys))).containsExactly(3, 1, 2, 4, 0);
        long[] falling = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
        assertThat(Arrays.stream(RadixSort.orderOfHashes(falling))).containsExactly(9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    }
}
