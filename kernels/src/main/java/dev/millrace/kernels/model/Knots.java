package dev.millrace.kernels.model;

/** Rising knots, with a grid over their span that finds the piece of a value in about constant time. */
final class Knots {
    private static final int CELLS_PER_KNOT = 8;

    final double[] values;

    /** For each cell, the number of inner knots in earlier cells. */
    private final int[] before;

    private final int lastCell;
    private final double cellsPerUnit;

    Knots(double[] values) {
        this.values = values;
        lastCell = CELLS_PER_KNOT * values.length;
        cellsPerUnit = lastCell / (values[values.length - 1] - values[0]);
        before = new int[lastCell + 2];
        for (int knot = 1; knot < values.length - 1; knot++) {
            before[cell(values[knot]) + 1]++;
        }
        for (int cell = 0; cell <= lastCell; cell++) {
            before[cell + 1] += before[cell];
        }
    }

    /** It never falls as x rises, so rounding cannot put a value on the wrong side of a knot. */
    private int cell(double x) {
        return Math.min(Math.max((int) ((x - values[0]) * cellsPerUnit), 0), lastCell);
    }

    /** The number of inner knots below x, which is the index of the knot that starts its piece. */
    int piece(double x) {
        int cell = cell(x);
        int piece = before[cell];
        for (int candidates = before[cell + 1] - piece + 1; candidates > 1; ) {
            int half = candidates >>> 1;
            piece += x > values[piece + half] ? half : 0;
            candidates -= half;
        }
        return piece;
    }

    /** Finds the knot, after the first, that each of some points from {@code first} on is. It returns false if one is none. */
    boolean findAll(double[] points, int first, int[] found) {
        for (int row = 0; row < found.length; row++) {
            found[row] = piece(points[first + row]) + 1;
            if (points[first + row] != values[found[row]]) {
                return false;
            }
        }
        return true;
    }

    /** The value between the first knot and the last that is a whole number of spans from x. */
    double wrapped(double x) {
        double last = values[values.length - 1];
        if (x >= values[0] && x <= last) {
            return x;
        }
        double rest = (x - values[0]) % (last - values[0]);
        return rest + (rest < 0 ? last : values[0]);
    }
}
