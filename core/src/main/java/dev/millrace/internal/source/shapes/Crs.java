package dev.millrace.internal.source.shapes;

import org.locationtech.jts.geom.Geometry;

/** The coordinate system of a layer: degrees that count as WGS 84, or a projection of them. */
public sealed interface Crs permits Crs.Degrees, MapProjection {
    /** The shape in longitude and latitude. It throws {@link BadFeatureException} if the shape alone is at fault. */
    Geometry toDegrees(Geometry shape);

    /** Coordinates that are only checked. A layer that names no system is taken to have this one. */
    record Degrees(LayerSource origin) implements Crs {
        /** Real layers overshoot the poles and the antimeridian by a rounding error. */
        public static final double MAX_LONGITUDE = 360.001;

        public static final double MAX_LATITUDE = 90.001;

        @Override
        public Geometry toDegrees(Geometry shape) {
            return Shapes.map(shape, part -> checked(Shapes.xy(part)));
        }

        private double[] checked(double[] xy) {
            for (int i = 0; i < xy.length; i += 2) {
                if (!(Math.abs(xy[i]) <= MAX_LONGITUDE && Math.abs(xy[i + 1]) <= MAX_LATITUDE)) {
                    throw Double.isFinite(xy[i]) && Double.isFinite(xy[i + 1])
                            ? origin.notInDegrees(xy[i], xy[i + 1])
                            : new BadFeatureException("its shape has a coordinate that is not a finite number");
                }
            }
            return xy;
        }
    }
}
