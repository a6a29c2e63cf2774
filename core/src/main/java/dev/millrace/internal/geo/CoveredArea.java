package dev.millrace.internal.geo;

import dev.millrace.internal.base.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.index.strtree.STRtree;
import org.locationtech.jts.operation.overlayng.CoverageUnion;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;
import org.locationtech.jts.operation.polygonize.Polygonizer;

/**
 * The ground that {@code locate} finds in a shape: all from -180° to 180° that an odd number of the rings of some polygon go
 * round. An instance serves one thread.
 */
final class CoveredArea {
    private final List<Polygon> flat;
    private final STRtree locators = new STRtree();

    /** @param flat polygons whose edges run as written, with a copy on each side of any that reaches the antimeridian */
    CoveredArea(List<Polygon> flat) {
        this.flat = flat;
        // A locator indexes its polygon when it is first asked.
        flat.forEach(polygon -> locators.insert(polygon.getEnvelopeInternal(), new IndexedPointInAreaLocator(polygon)));
    }

    /** The rings as they were given. Each lies on the border of the area, or inside it. */
    List<double[]> rings() {
        return Lists.flatMap(flat, polygon -> Lists.map(Shapes.rings(polygon), Shapes::xy));
    }

    /** Whether a place is inside, or on the border. Its longitude may be some turns out of range. */
    boolean covers(double lon, double lat) {
        Coordinate place = new Coordinate(Math.IEEEremainder(lon, 360), lat);
        for (Object locator : locators.query(new Envelope(place))) {
            if (((IndexedPointInAreaLocator) locator).locate(place) != Location.EXTERIOR) {
                return true;
            }
        }
        return false;
    }

    /** The area as valid polygons that do not overlap, cut at the antimeridian. */
    List<Polygon> polygons() {
        List<Polygon> inView = Lists.filter(
                flat,
                polygon -> polygon.getEnvelopeInternal().getMaxX() > -180
                        && polygon.getEnvelopeInternal().getMinX() < 180);
        Geometry all = Shapes.collection("MultiPolygon", inView);
        Envelope bounds = all.getEnvelopeInternal();
        return bounds.getMinX() >= -180 && bounds.getMaxX() <= 180 && all.isValid() ? inView : rebuilt();
    }

    /** The rings and the antimeridian cut the map into faces, each of which is wholly covered or not at all. */
    private List<Polygon> rebuilt() {
        List<double[]> cuts = new ArrayList<>(Lists.filter(rings(), ring -> ring.length > 2));
        cuts.add(new double[] {-180, -91, -180, 91});
        cuts.add(new double[] {180, -91, 180, 91});
        Polygonizer faces = new Polygonizer();
        faces.add(OverlayNGRobust.union(Shapes.collection("MultiLineString", Lists.map(cuts, Shapes::line))));
        List<Geometry> covered = Lists.filter(Shapes.parts(faces.getGeometry()), face -> {
            Coordinate inside = face.getInteriorPoint().getCoordinate();
            return Math.abs(inside.x) < 180 && covers(inside.x, inside.y);
        });
        return covered.isEmpty()
                ? List.of()
                : Lists.ofType(
                        Shapes.parts(CoverageUnion.union(Shapes.collection("MultiPolygon", covered))), Polygon.class);
    }
}
