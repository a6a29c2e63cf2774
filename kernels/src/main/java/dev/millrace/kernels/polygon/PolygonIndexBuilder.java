package dev.millrace.kernels.polygon;

import static dev.millrace.kernels.polygon.PolygonIndex.NODE_BITS;
import static dev.millrace.kernels.polygon.PolygonIndex.NODE_ENTRIES;
import static dev.millrace.kernels.polygon.PolygonIndex.NONE;
import static dev.millrace.kernels.polygon.PolygonIndex.ROOT_BITS;
import static dev.millrace.kernels.polygon.PolygonIndex.degrees;

import dev.millrace.kernels.collect.IntList;
import java.util.Arrays;

/**
 * Builds a {@link PolygonIndex} from the root down, handing each cell's edges on to its quarters.
 *
 * <p>A cell with a border is cut until it is as small as the layer's budget of leaves allows, and further where it holds
 * many vertices. So a few huge countries and many small tracts both get cells that suit them.
 */
final class PolygonIndexBuilder {
    private static final int MAX_VERTICES_IN_LEAF = 12;
    private static final int LEAVES_FOR_EACH_EDGE = 16;
    private static final int MAX_LEAVES_FOR_LENGTH = 1 << 19;

    // The flags of each edge of a cell. The low four bits are the quarters that it touches.
    private static final int CROSSES_RAY_FROM_CENTRE = 1 << 4;

    private final double[] coordinates;
    private final double smallEnough;
    private final Orientation orientation = new Orientation();
    private final IntList nodes = new IntList();
    private final IntList leaves = new IntList();

    /** The polygons of each cell from the root down, laid out as in a leaf, and the flags of their edges. */
    private final IntList stack = new IntList();

    /**
     * A cell, whose polygons are [start, end) of the stack.
     *
     * @param vertices how many edges start in it
     */
    private record Cell(int x, int y, int bits, int start, int end, int fallback, int vertices) {}

    PolygonIndexBuilder(PolygonLayer layer) {
        this.coordinates = layer.coordinates();
        this.smallEnough =
                layer.length() / (double) Math.min(MAX_LEAVES_FOR_LENGTH, (layer.edges() + 1L) * LEAVES_FOR_EACH_EDGE);
        int[] polygons = layer.polygons.items;
        for (int polygon = 0; polygon < layer.polygons.size; polygon += 2 + polygons[polygon + 1]) {
            // The root has every edge, and their ends cancel.
            stack.add(polygons[polygon] << 1);
            for (int i = polygon + 1; i < polygon + 2 + polygons[polygon + 1]; i++) {
                stack.add(polygons[i]);
            }
        }
    }

    PolygonIndex build() {
        cut(new Cell(0, 0, ROOT_BITS, 0, stack.size, NONE, 0), newNode());
        return new PolygonIndex(nodes.toArray(), leaves.toArray(), coordinates);
    }

    private void place(Cell cell, int node) {
        boolean isSmall = degrees(1 << cell.bits()) - degrees(0) <= smallEnough;
        if (cell.start() == cell.end()) {
            fill(cell, node, PolygonIndex.labelEntry(cell.fallback()));
        } else if (cell.bits() == 0 || (isSmall && cell.vertices() <= MAX_VERTICES_IN_LEAF)) {
            fill(cell, node, PolygonIndex.leafEntry(newLeaf(cell)));
        } else if (cell.bits() % NODE_BITS == 0) {
            int child = newNode();
            fill(cell, node, child);
            cut(cell, child);
        } else {
            cut(cell, node);
        }
    }

    private void cut(Cell cell, int node) {
        int flags = stack.size;
        flagEdges(cell);
        for (int quarter = 0; quarter < 4; quarter++) {
            int top = stack.size;
            place(quarter(cell, quarter, flags - cell.start()), node);
            stack.size = top;
        }
        stack.size = flags;
    }

    /** Pushes the flags of each edge of a cell's polygons. In place of a label is the parity at the cell's centre. */
    private void flagEdges(Cell cell) {
        int half = 1 << (cell.bits() - 1);
        double x = degrees(cell.x() + half);
        double y = degrees(cell.y() + half);
        double reach = degrees(half) - degrees(0);
        stack.reserve(cell.end() - cell.start());
        int[] items = stack.items;
        int shift = stack.size - cell.start();
        for (int polygon = cell.start(); polygon < cell.end(); polygon += 2 + items[polygon + 1]) {
            boolean inside = (items[polygon] & 1) == 1;
            for (int i = polygon + 2, end = i + items[polygon + 1]; i < end; i++) {
                double ax = coordinates[items[i]];
                double ay = coordinates[items[i] + 1];
                double bx = coordinates[items[i] + 2];
                double by = coordinates[items[i] + 3];
                boolean crosses = (ay > y) != (by > y) && orientation.of(ax, ay, bx, by, x, y) == (by > ay ? 1 : -1);
                inside ^= crosses ^ PointLocator.endsCount(ax, ay, bx, by, x + reach, y);
                items[i + shift] = touched(ax, ay, bx, by, x, y, reach) | (crosses ? CROSSES_RAY_FROM_CENTRE : 0);
            }
            items[polygon + shift] = inside ? 1 : 0;
        }
        stack.size += cell.end() - cell.start();
    }

    /** A bit for each quarter around a centre that an edge touches, if it touches any. The sides of a quarter count. */
    private int touched(double ax, double ay, double bx, double by, double x, double y, double reach) {
        int columns = (ax <= x || bx <= x ? 0b0101 : 0) | (ax >= x || bx >= x ? 0b1010 : 0);
        int rows = (ay <= y || by <= y ? 0b0011 : 0) | (ay >= y || by >= y ? 0b1100 : 0);
        int quarters = columns & rows;
        for (int quarter = 0; Integer.bitCount(quarters) > 1 && quarter < 4; quarter++) {
            double west = (quarter & 1) == 0 ? x - reach : x;
            double south = (quarter & 2) == 0 ? y - reach : y;
            // The two corners that lie furthest to either side of the edge.
            double first = (bx > ax) == (by > ay) ? south + reach : south;
            double second = 2 * south + reach - first;
            if ((quarters >> quarter & 1) == 1
                    && orientation.of(ax, ay, bx, by, west, first)
                                    * orientation.of(ax, ay, bx, by, west + reach, second)
                            > 0) {
                quarters &= ~(1 << quarter);
            }
        }
        return quarters;
    }

    /** Pushes the polygons of a quarter. The centre of the cell is a corner of it, so the parity there gives its bit. */
    private Cell quarter(Cell cell, int quarter, int shift) {
        int bits = cell.bits() - 1;
        int x = cell.x() + ((quarter & 1) << bits);
        int y = cell.y() + ((quarter >> 1) << bits);
        double west = degrees(x);
        double east = degrees(x + (1 << bits));
        double south = degrees(y);
        double north = degrees(y + (1 << bits));
        double centre = degrees(cell.y() + (1 << bits));
        stack.reserve(cell.end() - cell.start());
        int[] items = stack.items;
        int start = stack.size;
        int top = start;
        int vertices = 0;
        int fallback = cell.fallback();
        for (int polygon = cell.start(); polygon < cell.end(); polygon += 2 + items[polygon + 1]) {
            boolean parity = items[polygon + shift] == 1;
            int next = top + 2;
            for (int i = polygon + 2, end = i + items[polygon + 1]; i < end; i++) {
                if ((items[i + shift] >> quarter & 1) == 1) {
                    int edge = items[i];
                    double ax = coordinates[edge];
                    double ay = coordinates[edge + 1];
                    parity ^= (items[i + shift] >= CROSSES_RAY_FROM_CENTRE)
                            ^ PointLocator.endsCount(
                                    ax, ay, coordinates[edge + 2], coordinates[edge + 3], east, centre);
                    vertices += ax >= west && ax < east && ay >= south && ay < north ? 1 : 0;
                    items[next++] = edge;
                }
            }
            if (next > top + 2) {
                items[top] = (items[polygon] & ~1) | (parity ? 1 : 0);
                items[top + 1] = next - top - 2;
                top = next;
            } else if (parity) {
                // It covers the whole quarter, so no later polygon can win there.
                fallback = items[polygon] >> 1;
                break;
            }
        }
        stack.size = top;
        return new Cell(x, y, bits, start, top, fallback, vertices);
    }

    private int newNode() {
        nodes.reserve(NODE_ENTRIES);
        nodes.size += NODE_ENTRIES;
        return nodes.size - NODE_ENTRIES;
    }

    private int newLeaf(Cell cell) {
        int leaf = leaves.size;
        int length = cell.end() - cell.start();
        leaves.add(cell.x() + (1 << cell.bits()));
        leaves.add(cell.bits());
        leaves.add(cell.fallback());
        leaves.add(leaf + PolygonIndex.POLYGONS + length);
        leaves.reserve(length);
        System.arraycopy(stack.items, cell.start(), leaves.items, leaves.size, length);
        leaves.size += length;
        return leaf;
    }

    /** Sets all the entries of a node that a cell covers. */
    private void fill(Cell cell, int node, int entry) {
        int side = 1 << (cell.bits() % NODE_BITS);
        int corner = node + PolygonIndex.slot(cell.x(), cell.y(), cell.bits() / NODE_BITS * NODE_BITS);
        for (int row = 0; row < side; row++) {
            Arrays.fill(nodes.items, corner + (row << NODE_BITS), corner + (row << NODE_BITS) + side, entry);
        }
    }
}
