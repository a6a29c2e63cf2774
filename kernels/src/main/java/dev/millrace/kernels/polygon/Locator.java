package dev.millrace.kernels.polygon;

import static dev.millrace.kernels.polygon.PolygonIndex.EAST;
import static dev.millrace.kernels.polygon.PolygonIndex.END;
import static dev.millrace.kernels.polygon.PolygonIndex.FALLBACK;
import static dev.millrace.kernels.polygon.PolygonIndex.NODE_BITS;
import static dev.millrace.kernels.polygon.PolygonIndex.POLYGONS;
import static dev.millrace.kernels.polygon.PolygonIndex.ROOT_BITS;

/**
 * Finds the first polygon that covers a point, exactly, and with no allocation. An instance serves one thread.
 *
 * <p>A point is inside if a ray to the east crosses an odd number of edges. Of the edges that do not touch its cell, the
 * ray crosses those to the east that span its latitude. Along a chain of such edges all but the two ends cancel, and those
 * ends are also ends of the cell's own edges. So the cell's own edges, and one bit that is the same throughout the cell,
 * give the parity of the whole polygon.
 */
public final class Locator {
    private final int[] nodes;
    private final int[] leaves;
    private final double[] coordinates;
    private final Orientation orientation = new Orientation();

    public Locator(PolygonIndex index) {
        this.nodes = index.nodes();
        this.leaves = index.leaves();
        this.coordinates = index.coordinates();
    }

    /**
     * The label of each point, or {@link PolygonIndex#NONE}. Longitudes lie from -180 to 180, or are NaN for no point. They go down the tree a level at a time, so that the processor
     * waits for the memory of many at once.
     *
     * @param spare working space, as long as the labels
     */
    public void locate(double[] x, double[] y, int count, int[] labels, int[] spare) {
        int pending = 0;
        for (int point = 0; point < count; point++) {
            boolean isBlank = Double.isNaN(x[point]);
            labels[point] = isBlank ? PolygonIndex.labelEntry(PolygonIndex.NONE) : 0;
            spare[pending] = point;
            pending += isBlank ? 0 : 1;
        }
        for (int bits = ROOT_BITS - NODE_BITS; pending > 0; bits -= NODE_BITS) {
            pending = descend(x, y, pending, bits, labels, spare);
        }
        for (int point = 0; point < count; point++) {
            spare[pending] = point;
            pending += ~labels[point] & 1;
        }
        for (int i = 0; i < pending; i++) {
            int point = spare[i];
            labels[point] = PolygonIndex.labelEntry(search(PolygonIndex.leaf(labels[point]), x[point], y[point]));
        }
        for (int point = 0; point < count; point++) {
            labels[point] = PolygonIndex.label(labels[point]);
        }
    }

    /** Moves the listed points from their nodes to their entries, and lists those whose entry is another node. */
    private int descend(double[] x, double[] y, int listed, int bits, int[] entries, int[] points) {
        for (int i = 0; i < listed; i++) {
            int point = points[i];
            entries[point] = nodes[
                    entries[point] + PolygonIndex.slot(PolygonIndex.unit(x[point]), PolygonIndex.unit(y[point]), bits)];
        }
        int pending = 0;
        for (int i = 0; i < listed; i++) {
            points[pending] = points[i];
            pending += ~entries[points[i]] >>> 31;
        }
        return pending;
    }

    private int search(int leaf, double x, double y) {
        double east = PolygonIndex.degrees(leaves[leaf + EAST]);
        for (int polygon = leaf + POLYGONS; polygon < leaves[leaf + END]; polygon += 2 + leaves[polygon + 1]) {
            if (covers(polygon, east, x, y)) {
                return leaves[polygon] >> 1;
            }
        }
        return leaves[leaf + FALLBACK];
    }

    private boolean covers(int polygon, double east, double x, double y) {
        boolean inside = (leaves[polygon] & 1) == 1;
        for (int i = polygon + 2, end = i + leaves[polygon + 1]; i < end; i++) {
            int edge = leaves[i];
            double ax = coordinates[edge];
            double ay = coordinates[edge + 1];
            double bx = coordinates[edge + 2];
            double by = coordinates[edge + 3];
            inside ^= endsCount(ax, ay, bx, by, east, y);
            if ((ay > y && by > y) || (ay < y && by < y) || (ax < x && bx < x)) {
                continue;
            }
            boolean spans = (ay > y) != (by > y);
            if (ax > x && bx > x) {
                inside ^= spans;
            } else {
                int side = orientation.of(ax, ay, bx, by, x, y);
                if (side == 0) {
                    return true;
                }
                inside ^= spans && (side > 0) == (by > ay);
            }
        }
        return inside;
    }

    /** Whether just one end of an edge stands for a chain that goes on to the east of the cell, above a latitude. */
    static boolean endsCount(double ax, double ay, double bx, double by, double east, double y) {
        return (ax > east && ay > y) != (bx > east && by > y);
    }
}
