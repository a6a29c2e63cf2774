package dev.millrace.kernels.polygon;

import dev.millrace.kernels.collect.Ints;
import java.util.Arrays;
import java.util.List;

/**
 * Gathers polygons, in the order in which they win, and lays them flat.
 *
 * <p>A ring crosses the antimeridian at an edge that is longer than 180°, unless that edge runs along a pole or right round
 * the world. Such a polygon is unrolled, and copied to each side. In each copy, the vertices that are in range are unchanged.
 */
public final class Layer {
    private static final double TURN = 360;

    /** Files often have their poles and their 180° this far off. */
    private static final double SLACK = 1e-9;

    /** For each polygon its label and its number of edges, and then each edge as the index of its first x. */
    final Ints polygons = new Ints();

    private double[] coordinates = new double[1024];
    private int size;
    private int edges;
    private double length;

    /** A ring, with the whole turns to add to each longitude to make it continuous. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Unrolled(double[] ring, int[] turns, double west, double east) {}

    /**
     * Adds a polygon, which holds the points that an odd number of its rings go round, and its borders.
     *
     * @param label from 0, and no less than those before
     * @param rings the shell first; each is x and y in turn, and ends where it starts
     */
    public void add(int label, List<double[]> rings) {
        List<Unrolled> unrolled = rings.stream()
                .filter(ring -> ring.length > 0)
                .map(Layer::unroll)
                .toList();
        if (unrolled.isEmpty()) {
            return;
        }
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

    double[] coordinates() {
        return Arrays.copyOf(coordinates, size);
    }

    int edges() {
        return edges;
    }

    /** Of all the edges, as the sum of their widths and heights. */
    double length() {
        return length;
    }

    private static Unrolled unroll(double[] ring) {
        int[] turns = new int[ring.length / 2];
        double west = ring[0];
        double east = ring[0];
        for (int i = 1; i < turns.length; i++) {
            double step = ring[2 * i] - ring[2 * i - 2];
            boolean alongPole = Math.abs(ring[2 * i + 1] + ring[2 * i - 1]) >= 180 - SLACK;
            boolean crosses = Math.abs(step) > 180 && Math.abs(step) < TURN - SLACK && !alongPole;
            turns[i] = turns[i - 1] + (crosses ? (step > 0 ? -1 : 1) : 0);
            west = Math.min(west, ring[2 * i] + turns[i] * TURN);
            east = Math.max(east, ring[2 * i] + turns[i] * TURN);
        }
        return new Unrolled(ring, turns, west, east);
    }

    private void addRing(Unrolled unrolled, int turn) {
        double[] ring = unrolled.ring();
        int[] turns = unrolled.turns();
        int first = size;
        double latitudes = 0;
        for (int i = 0; i < turns.length; i++) {
            addVertex(ring[2 * i] + (turns[i] + turn) * TURN, ring[2 * i + 1], i > 0);
            latitudes += ring[2 * i + 1];
        }
        if (turns[turns.length - 1] != 0) {
            // It goes round the world, so it holds the nearer pole.
            double pole = Math.copySign(90, latitudes);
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
