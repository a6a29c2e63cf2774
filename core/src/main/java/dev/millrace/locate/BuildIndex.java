package dev.millrace.locate;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Text;
import dev.millrace.kernels.polygon.Layer;
import dev.millrace.kernels.polygon.PolygonIndex;
import dev.millrace.sql.Query;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.CoordinateSequence;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.impl.PackedCoordinateSequenceFactory;
import org.locationtech.jts.geom.util.PolygonExtracter;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/**
 * Builds the index of a layer, in which each polygon's label is the number of its row.
 *
 * @param polygons their WKB, in order
 */
record BuildIndex(Text layer, Query polygons, long weight) implements Task<Written> {
    /** Files often pass a pole by a rounding error. */
    private static final double MOST_LATITUDE = 90.001;

    @Override
    public Written run(Workbench bench) {
        Layer flat = new Layer();
        WKBReader reader = new WKBReader(new GeometryFactory(PackedCoordinateSequenceFactory.DOUBLE_FACTORY));
        AtomicInteger rows = new AtomicInteger();
        bench.forEachBlob(polygons, wkb -> {
            int row = rows.getAndIncrement();
            if (wkb != null) {
                add(read(reader, wkb, row), row, flat);
            }
        });
        return new Written(IndexFile.write(bench, PolygonIndex.of(flat)), rows.get());
    }

    private Geometry read(WKBReader reader, byte[] wkb, int row) {
        try {
            return reader.read(wkb);
        } catch (ParseException | IllegalArgumentException damaged) {
            throw failure(row, "is not valid WKB: " + damaged.getMessage() + ". Correct it, or filter it out.");
        }
    }

    private void add(Geometry geometry, int row, Layer flat) {
        List<?> parts = PolygonExtracter.getPolygons(geometry);
        if (parts.isEmpty() && !geometry.isEmpty()) {
            throw failure(
                    row,
                    "is a " + geometry.getGeometryType()
                            + ", but 'locate' needs polygons. Use another layer, or filter such rows out.");
        }
        for (Object part : parts) {
            Polygon polygon = (Polygon) part;
            flat.add(
                    row,
                    Stream.concat(
                                    Stream.of(polygon.getExteriorRing()),
                                    IntStream.range(0, polygon.getNumInteriorRing())
                                            .mapToObj(polygon::getInteriorRingN))
                            .map(ring -> degrees(ring.getCoordinateSequence(), row))
                            .toList());
        }
    }

    private double[] degrees(CoordinateSequence ring, int row) {
        double[] xy = new double[2 * ring.size()];
        for (int i = 0; i < ring.size(); i++) {
            xy[2 * i] = ring.getX(i);
            xy[2 * i + 1] = ring.getY(i);
            if (!(Math.abs(xy[2 * i]) <= 361 && Math.abs(xy[2 * i + 1]) <= MOST_LATITUDE)) {
                throw failure(
                        row,
                        "has the vertex (" + xy[2 * i] + ", " + xy[2 * i + 1]
                                + "), which is not a longitude and a latitude. Convert the layer to WGS 84.");
            }
        }
        return xy;
    }

    private MillraceException failure(int row, String why) {
        return MillraceException.failure(
                layer.place(), "the geometry in row " + (row + 1) + " of '" + layer + "' " + why);
    }

    @Override
    public Class<Written> resultType() {
        return Written.class;
    }
}
