package dev.millrace.internal.report;

import dev.millrace.kernels.polygon.LongEdges;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.CoordinateFilter;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryComponentFilter;
import org.locationtech.jts.geom.LineString;

/**
 * The part of the globe that a map shows, in a plain projection whose scale is true at its middle.
 *
 * @param pacific whether longitudes run from 0 to 360, so that what lies across the antimeridian is in one piece
 */
record MapViewport(Envelope degrees, boolean pacific) {
    /** The longer side, in units of the grid. */
    private static final int SIZE = 1200;

    private static final double MARGIN = 0.04;

    /** Collects the bounds of the shapes that the viewport must hold. */
    static final class Builder {
        private final Envelope usual = new Envelope();
        private final Envelope pacific = new Envelope();
        private boolean spansGreenwich;

        /** @param hasStraightLongEdges whether winding keeps some ring of the layer from crossing the antimeridian */
        Builder(boolean hasStraightLongEdges) {
            spansGreenwich = hasStraightLongEdges;
        }

        void include(Geometry shape) {
            shape.apply((GeometryComponentFilter)
                    part -> spansGreenwich |= part instanceof LineString ring && hasWideEdge(ring));
            shape.apply((CoordinateFilter) vertex -> {
                usual.expandToInclude(vertex);
                pacific.expandToInclude(eastwards(vertex.x), vertex.y);
            });
        }

        /** An edge of 180° to 270° is straight, so a Pacific-centred map would draw it the wrong way round. */
        private static boolean hasWideEdge(LineString ring) {
            return IntStream.range(1, ring.getNumPoints())
                    .mapToDouble(i -> Math.abs(ring.getCoordinateN(i).x - ring.getCoordinateN(i - 1).x))
                    .anyMatch(span -> span > 180 && span <= LongEdges.MAX_STRAIGHT_DEGREES);
        }

        MapViewport build() {
            boolean isPacific = !spansGreenwich && usual.getWidth() > 180 && pacific.getWidth() < 180;
            Envelope degrees =
                    usual.isNull() ? new Envelope(-180, 180, -90, 90) : new Envelope(isPacific ? pacific : usual);
            degrees.expandBy(Math.max(1e-9, MARGIN * Math.max(degrees.getWidth(), degrees.getHeight())));
            return new MapViewport(degrees, isPacific);
        }
    }

    /** Whether a wider viewport would still show this one at half its scale or more. */
    boolean coversMuchOf(MapViewport wider) {
        return 2 * wider.scale() >= scale();
    }

    int width() {
        return (int) Math.ceil(degrees.getWidth() * longitudeScale() * scale() - 1e-6);
    }

    int height() {
        return (int) Math.ceil(degrees.getHeight() * scale() - 1e-6);
    }

    /** Moves a shape from degrees onto the grid, and returns whether any of its bounding box is in view. */
    boolean project(Geometry shape) {
        double scale = scale();
        double longitudeScale = longitudeScale();
        shape.apply((CoordinateFilter) vertex -> {
            vertex.x = ((pacific ? eastwards(vertex.x) : vertex.x) - degrees.getMinX()) * longitudeScale * scale;
            vertex.y = (degrees.getMaxY() - vertex.y) * scale;
        });
        shape.geometryChanged();
        Envelope box = shape.getEnvelopeInternal();
        // What lies across Greenwich is split in two on a Pacific-centred map.
        boolean torn = pacific && box.getWidth() > 180 * longitudeScale * scale;
        return !torn && box.intersects(new Envelope(0, width(), 0, height()));
    }

    private double longitudeScale() {
        return Math.max(0.1, Math.cos(Math.toRadians(degrees.centre().y)));
    }

    private double scale() {
        return SIZE / Math.max(degrees.getWidth() * longitudeScale(), degrees.getHeight());
    }

    private static double eastwards(double longitude) {
        return longitude < 0 ? longitude + 360 : longitude;
    }
}
