package dev.millrace.kernels.polygon;

import dev.millrace.kernels.collect.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gathers polygons, in the order in which they win, and lays them flat.
 *
 * <p>A polygon whose {@link LongEdges} cross the antimeridian is unrolled, and copied to each side. In each copy, the vertices that
 * are in range are unchanged.
 */
public final class PolygonLayer {
    private static final double TURN = LongEdges.TURN;

    /** For each polygon its label and its number of edges, and then each edge as the index of its first x. */
    final IntList polygons = new IntList();

    private double[] coordinates = new double[1024];
    private int size;
    private int edges;
    private double length;
    private boolean hasLongEdges;

    /** A ring, with the whole turns to add to each longitude to make it continuous. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Unrolled(double[] ring, int[] turns, double west, double east) {}

    /**
     * Adds a polygon, which holds the points that an odd number of its rings go round, and its borders.
     *
     * @param label from 0, and no less than those before
     * @param rings the shell first; each is x and y in turn, and ends where it starts
     * @param outer how the layer's outer rings wind
     * @return the positions of the rings whose long edges are straight
     */
    public List<Integer> add(int label, List<double[]> rings, Winding outer) {
        List<Integer> straight = new ArrayList<>();
        List<Unrolled> unrolled = new ArrayList<>();
        for (int i = 0; i < rings.size(); i++) {
            double[] ring = rings.get(i);
            hasLongEdges |= LongEdges.in(ring);
            boolean isStraight =
                    i == 0 ? LongEdges.areStraight(ring, outer) : isStraightHole(ring, rings.get(0), outer);
            if (isStraight) {
                straight.add(i);
            }
            if (ring.length > 0) {
                unrolled.add(unroll(ring, isStraight ? new int[ring.length / 2] : LongEdges.turns(ring)));
            }
        }
        if (!unrolled.isEmpty()) {
            addCopies(label, unrolled);
        }
        return straight;
    }

    /** A hole lies in its shell, so if both have long edges they are read alike. Otherwise it winds against the outer rings. */
    private static boolean isStraightHole(double[] hole, double[] shell, Winding outer) {
        return LongEdges.in(hole)
                && (LongEdges.in(shell)
                        ? LongEdges.areStraight(shell, outer)
                        : LongEdges.areStraight(hole, outer.reversed()));
    }

    private void addCopies(int label, List<Unrolled> unrolled) {
        Unrolled shell = unrolled.get(0);
        for (int turn = (int) Math.ceil((-180 - shell.east()) / TURN); shell.west() + turn * TURN <= 180; turn++) {
            polygons.add(label);
            polygons.add(0);
            int start = polygons.size;
            for (Unrolled ring : unrolled) {
                boolean beside = ring.west() > shell.east() || ring.east() < shell.west();
                int toShell = beside
                        ? (int) Math.round((shell.west() + shell.east() - ring.west() - ring.east()) / 2 / TURN)
                        : 0;
                addRing(ring, turn + toShell);
            }
            polygons.items[start - 1] = polygons.size - start;
        }
    }

    /** Whether any ring has {@link LongEdges}. If none has, winding has made no difference. */
    public boolean hasLongEdges() {
        return hasLongEdges;
    }

    double[] coordinates() {
        return Arrays.copyOf(coordinates, size);
    }

    int edges() {
        return edges;
    }

    /** The total length of the edges, as the sum of their widths and heights. */
    double length() {
        return length;
    }

    private static Unrolled unroll(double[] ring, int[] turns) {
        double west = ring[0];
        double east = ring[0];
        for (int i = 1; i < turns.length; i++) {
            west = Math.min(west, ring[2 * i] + turns[i] * TURN);
            east = Math.max(east, ring[2 * i] + turns[i] * TURN);
        }
        return new Unrolled(ring, turns, west, east);
    }

    private void addRing(Unrolled unrolled, int turn) {
        double[] ring = unrolled.ring();
        int[] turns = unrolled.turns();
        int first = size;
        for (int i = 0; i < turns.length; i++) {
            addVertex(ring[2 * i] + (turns[i] + turn) * TURN, ring[2 * i + 1], i > 0);
        }
        if (turns[turns.length - 1] != 0) {
            // It goes round the world, so it holds the nearer pole.
            double pole = LongEdges.nearerPole(ring);
            addVertex(coordinates[size - 2], pole, true);
            addVertex(coordinates[first], pole, true);
        }
        if (coordinates[size - 2] != coordinates[first] || coordinates[size - 1] != coordinates[first + 1]) {
            addVertex(coordinates[first], coordinates[first + 1], true);
        }
    }

    private void addVertex(double x, double y, boolean endsEdge) {
        if (size == coordinates.length) {
            coordinates = Arrays.copyOf(coordinates, Math.multiplyExact(size, 2));
        }
        if (endsEdge) {
            polygons.add(size - 2);
            length += Math.abs(x - coordinates[size - 2]) + Math.abs(y - coordinates[size - 1]);
            edges++;
        }
        coordinates[size++] = x;
        coordinates[size++] = y;
    }
}
