package dev.millrace.internal.source.shapes;

import java.util.stream.DoubleStream;

/** A ring that goes round a pole encloses nothing on a flat map of degrees, until it is closed along the map's edges. */
final class PolarRings {
    private PolarRings() {}

    /** Whether a ring crosses the antimeridian an odd number of times. */
    static boolean circlesAPole(double[] xy) {
        boolean odd = false;
        for (int i = 2; i < xy.length; i += 2) {
            odd ^= crossesBefore(xy, i);
        }
        return odd;
    }

    /** The ring with each crossing replaced by a detour along the antimeridian and the pole. By the even-odd rule, two detours cancel. */
    static double[] closedAt(double pole, double[] xy) {
        DoubleStream.Builder ring = DoubleStream.builder();
        for (int i = 0; i < xy.length; i += 2) {
            if (i > 0 && crossesBefore(xy, i)) {
                double side = Math.copySign(180, xy[i - 2]);
                double span = xy[i] + 2 * side - xy[i - 2];
                double latitude = xy[i - 1] + (span == 0 ? 0 : (side - xy[i - 2]) / span * (xy[i + 1] - xy[i - 1]));
                DoubleStream.of(side, latitude, side, pole, -side, pole, -side, latitude)
                        .forEach(ring);
            }
            ring.add(xy[i]).add(xy[i + 1]);
        }
        return ring.build().toArray();
    }

    private static boolean crossesBefore(double[] xy, int i) {
        return Math.abs(xy[i] - xy[i - 2]) > 180;
    }
}
