package dev.millrace.kernels.model;

import static dev.millrace.kernels.model.DesignMatrix.TILE_ROWS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reduces some rows to the R factor that weighted least squares needs. It ignores the offsets.
 *
 * <p>The cost grows with the square of the columns. So where a smooth's variable has few values, the rows with each value
 * are split into their mean and their differences from it. That is an orthogonal transformation, so it loses no digits,
 * and the differences are zero in all that smooth's columns.
 */
record RowReduction(DesignMatrix design, TrainingRows sample) {
    /** The means are held at once, with every column. */
    private static final int MAX_SETS = 2000;

    /** With fewer rows for each value, or a smaller share of the columns, splitting costs more than it saves. */
    private static final int MIN_ROWS_PER_SET = 4;

    private static final double MIN_SHARE_OF_COLUMNS = 0.25;

    private interface TileAction {
        /** The tile is by columns, of which the last is the response, and starts with the rows [first, first + rows). */
        void accept(double[][] tile, int first, int rows);
    }

    IncrementalQr triangle() {
        IncrementalQr triangle = IntStream.range(0, design.smooths().size())
                .filter(this::paysToSplitBy)
                .boxed()
                .min(Comparator.comparingInt(this::distinctValues))
                .map(this::splitBy)
                .orElseGet(() -> reduce(design, this::weigh));
        if (!triangle.isFinite()) {
            throw new UnfittableException("the values are too large to square. Scale them down with 'mutate'");
        }
        return triangle;
    }

    private int distinctValues(int smooth) {
        return design.smooths().get(smooth).basis().distinctValues();
    }

    private boolean paysToSplitBy(int smooth) {
        SmoothTerm term = design.smooths().get(smooth);
        return term.by().multipliers().isEmpty()
                && term.width() >= MIN_SHARE_OF_COLUMNS * design.width()
                && distinctValues(smooth) <= Math.min(MAX_SETS, sample.rows() / MIN_ROWS_PER_SET);
    }

    private IncrementalQr splitBy(int smooth) {
        List<SmoothTerm> others = new ArrayList<>(design.smooths());
        SmoothTerm term = others.remove(smooth);
        DesignMatrix rest = new DesignMatrix(design.products(), others, List.of());
        int start = new DesignMatrix(design.products(), others.subList(0, smooth), List.of()).width();
        EqualRows sets = EqualRows.in(new double[][] {sample.variables[term.variable()]}, sample.rows());
        RunningMeans running = new RunningMeans(sets, sample.weights, rest.width() + 1);
        IncrementalQr triangle = reduce(rest, running::takeOut).withZeroColumns(start, term.width());

        double[][] means = running.means;
        double[][] variables = sets.firstOf(sample.variables);
        double[][] tile = new double[design.width() + 1][Math.min(TILE_ROWS, sets.count())];
        for (int first = 0; first < sets.count(); first += TILE_ROWS) {
            int rows = Math.min(TILE_ROWS, sets.count() - first);
            term.fill(variables, first, rows, tile, start);
            for (int column = 0; column < means.length; column++) {
                System.arraycopy(means[column], first, tile[column < start ? column : column + term.width()], 0, rows);
            }
            weigh(tile, Arrays.copyOfRange(running.totals, first, first + rows));
            triangle.add(tile, rows);
        }
        return triangle;
    }

    /** @param weigh turns each tile into rows of weight 1 */
    private IncrementalQr reduce(DesignMatrix part, TileAction weigh) {
        IncrementalQr triangle = new IncrementalQr(part.width());
        double[][] tile = new double[part.width() + 1][Math.min(TILE_ROWS, sample.rows())];
        for (int first = 0; first < sample.rows(); first += TILE_ROWS) {
            int rows = Math.min(TILE_ROWS, sample.rows() - first);
            part.fill(sample.variables, first, rows, tile);
            System.arraycopy(sample.response, first, tile[tile.length - 1], 0, rows);
            weigh.accept(tile, first, rows);
            triangle.add(tile, rows);
        }
        return triangle;
    }

    private void weigh(double[][] tile, int first, int rows) {
        if (sample.isWeighted()) {
            weigh(tile, Arrays.copyOfRange(sample.weights, first, first + rows));
        }
    }

    private static void weigh(double[][] tile, double[] weights) {
        for (int row = 0; row < weights.length; row++) {
            weights[row] = Math.sqrt(weights[row]);
        }
        for (double[] column : tile) {
            for (int row = 0; row < weights.length; row++) {
                column[row] *= weights[row];
            }
        }
    }
}
