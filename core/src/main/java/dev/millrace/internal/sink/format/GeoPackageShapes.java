package dev.millrace.internal.sink.format;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.geo.GeoPackageBlob;
import dev.millrace.internal.geo.Shapes;
import dev.millrace.internal.sql.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;

/** The shapes of a layer that is being written. They are read once beforehand, since its table must declare their type. */
final class GeoPackageShapes {
    private final SourceText path;
    private final Set<String> types = new HashSet<>();
    private final Envelope extent = new Envelope();
    private final WindingCheck winding = new WindingCheck();

    /** @param position that of the column of shapes */
    GeoPackageShapes(TaskContext context, StoredRows rows, int position) {
        this.path = rows.path();
        for (Query block : rows.queries()) {
            context.forEachBlob(block.select("c" + position), this::measure);
        }
        winding.finish(path);
        // Points, lines or polygons join their multiple kind, so that the layer has one type.
        types.removeAll(Lists.filter(List.copyOf(types), type -> types.contains("Multi" + type)));
    }

    private void measure(byte @Nullable [] wkb) {
        if (wkb == null) {
            return;
        }
        Geometry given = MapOutputs.shape(wkb, path);
        winding.add(given);
        Geometry shape = drawable(given);
        if (!shape.isEmpty()) {
            types.add(shape.getGeometryType());
            extent.expandToInclude(shape.getEnvelopeInternal());
        }
    }

    /** A shape keeps its vertices, unless a map would draw them wrongly. */
    private static Geometry drawable(Geometry shape) {
        return Rfc7946Shapes.crossesAntimeridian(shape) ? Rfc7946Shapes.of(shape) : shape;
    }

    /** The type that they all have, by which a map picks its symbols, or else the type of any shape. */
    String type() {
        return types.size() == 1 ? types.iterator().next().toUpperCase(Locale.ROOT) : "GEOMETRY";
    }

    Envelope extent() {
        return extent;
    }

    /** A shape takes the type of its layer, which may hold no other. */
    byte[] blob(byte[] wkb) {
        Geometry shape = drawable(MapOutputs.shape(wkb, path));
        String type = types.size() == 1 ? types.iterator().next() : shape.getGeometryType();
        if (type.equals(shape.getGeometryType())) {
            return GeoPackageBlob.write(shape);
        }
        return GeoPackageBlob.write(shape.isEmpty() ? empty(type) : Shapes.collection(type, List.of(shape)));
    }

    private static Geometry empty(String type) {
        return switch (type) {
            case "Point" -> Shapes.FACTORY.createPoint();
            case "LineString" -> Shapes.FACTORY.createLineString();
            case "Polygon" -> Shapes.FACTORY.createPolygon();
            default -> Shapes.collection(type, List.of());
        };
    }
}
