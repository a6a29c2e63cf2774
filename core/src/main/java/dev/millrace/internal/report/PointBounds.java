package dev.millrace.internal.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/** Where nearly all of some points are, so that a few on far islands do not shrink the map of the rest. */
final class PointBounds {
    /** The share of the points that may be left beyond each side. */
    private static final double STRAYS = 0.005;

    private record Spot(Coordinate centre, long points) {}

    private final List<Spot> spots = new ArrayList<>();
    private long total;

    void add(Envelope polygon, long points) {
        spots.add(new Spot(polygon.centre(), points));
        total += points;
    }

    /** A box with the centres of the polygons that hold them. */
    Envelope box() {
        return spots.isEmpty()
                ? new Envelope()
                : new Envelope(
                        side(spot -> spot.centre().x),
                        -side(spot -> -spot.centre().x),
                        side(spot -> spot.centre().y),
                        -side(spot -> -spot.centre().y));
    }

    private double side(ToDoubleFunction<Spot> place) {
        spots.sort(Comparator.comparingDouble(place));
        int first = 0;
        for (long beyond = spots.get(0).points();
                beyond <= STRAYS * total;
                beyond += spots.get(first).points()) {
            first++;
        }
        return place.applyAsDouble(spots.get(first));
    }
}
