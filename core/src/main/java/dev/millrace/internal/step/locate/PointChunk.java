package dev.millrace.internal.step.locate;

import dev.millrace.internal.duckdb.DataChunk;

/** One chunk of points at a time, checked, with longitudes from -180 to 180. A point with no place has NaN for its x. */
final class PointChunk {
    final double[] x = new double[DataChunk.MAX_ROWS];
    final double[] y = new double[DataChunk.MAX_ROWS];

    private final long[] bits = new long[2 * DataChunk.MAX_ROWS];
    private int size;
    private int total;

    static final class OutOfRange extends RuntimeException {
        final int row;
        final boolean fitsIfSwapped;

        OutOfRange(int row, boolean fitsIfSwapped) {
            super(null, null, false, false);
            this.row = row;
            this.fitsIfSwapped = fitsIfSwapped;
        }
    }

    /** Takes the next chunk, whose columns are longitudes and latitudes with no nulls. */
    void read(DataChunk chunk) {
        size = chunk.rows();
        chunk.copyWords(0, bits, 0);
        chunk.copyWords(1, bits, DataChunk.MAX_ROWS);
        for (int row = 0; row < size; row++) {
            double lon = Double.longBitsToDouble(bits[row]);
            double lat = Double.longBitsToDouble(bits[DataChunk.MAX_ROWS + row]);
            if (isOnGlobe(lon, lat)) {
                x[row] = lon > 180 ? lon - 360 : lon;
            } else if (Double.isNaN(lon) || Double.isNaN(lat)) {
                x[row] = Double.NaN;
            } else {
                throw new OutOfRange(total + row, isOnGlobe(lat, lon));
            }
            y[row] = lat;
        }
        total = Math.addExact(total, size);
    }

    int size() {
        return size;
    }

    /** The points in all the chunks so far. */
    int total() {
        return total;
    }

    private static boolean isOnGlobe(double first, double second) {
        return first >= -180 && first <= 360 && Math.abs(second) <= 90;
    }
}
