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

    /** The label at a longitude from -180 to 180 and a latitude from -90 to 90, or {@link PolygonIndex#NONE}. */
    public int locate(double x, double y) {
        int unitX = PolygonIndex.unit(x);
        int unitY = PolygonIndex.unit(y);
        int entry = 0;
        for (int bits = ROOT_BITS - NODE_BITS; entry >= 0; bits -= NODE_BITS) {
            entry = nodes[entry + PolygonIndex.slot(unitX, unitY, bits)];
        }
        return PolygonIndex.isLeaf(entry) ? search(PolygonIndex.leaf(entry), x, y) : PolygonIndex.label(entry);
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
