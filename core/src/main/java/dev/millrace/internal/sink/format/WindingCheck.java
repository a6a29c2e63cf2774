package dev.millrace.internal.sink.format;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.geo.Shapes;
import dev.millrace.internal.geo.WidePolygons;
import dev.millrace.internal.geo.WkbCodec;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.polygon.Winding;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Point;

/**
 * Refuses a layer that is mostly clockwise and has a shape whose area depends on the winding. Long edges are written as in a
 * counterclockwise layer. That is right for shapes from files, but maybe not for those made from text.
 */
final class WindingCheck {
    private final Winding.Count shells = new Winding.Count();
    private boolean dependsOnWinding;

    /** Checks a column of {@link MapOutputs#wkb}, without reading its points. */
    static void run(TaskContext context, StoredRows rows, int position) {
        WindingCheck check = new WindingCheck();
        for (Query block : rows.queries()) {
            Query large = block.where("octet_length(c" + position + ") > " + WkbCodec.POINT_BYTES);
            context.forEachBlob(
                    large.select("c" + position), wkb -> check.add(MapOutputs.shape(requireNonNull(wkb), rows.path())));
        }
        check.finish(rows.path());
    }

    void add(Geometry shape) {
        if (!(shape instanceof Point)) {
            Shapes.countShells(shape, shells);
            dependsOnWinding |= WidePolygons.dependOnWinding(shape);
        }
    }

    /** Fails if the shapes that were added cannot be written to an output. */
    void finish(SourceText path) {
        if (dependsOnWinding && shells.majority(Winding.COUNTERCLOCKWISE) == Winding.CLOCKWISE) {
            throw MapOutputs.unwritable(WidePolygons.ambiguous(), path);
        }
    }
}
