package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.polygon.Winding;
import java.util.List;
import java.util.Map;

/** How a layer's outer rings wind, which decides whether an edge of over 270° crosses the antimeridian. */
record LayerWinding(BoundTable layer, Column geometry) {
    /** Outer rings are clockwise in a shapefile, and counterclockwise in GeoJSON, GeoParquet and WKB. */
    Winding prescribed() {
        boolean isClockwise = layer.schema().labelContext().provenance().sources().stream()
                .anyMatch(RowProvenance.Source::windsClockwise);
        return isClockwise ? Winding.CLOCKWISE : Winding.COUNTERCLOCKWISE;
    }

    /** The shapes are taken as they were read, before any step, so that filtering some out does not change what another covers. */
    Winding found(PlanningContext planning) {
        BoundTable first = layer;
        while (first.from().isPresent()) {
            first = first.from().get();
        }
        boolean wasRead = Column.find(first.start().columns(), geometry.name())
                .filter(column -> column.type().equals(geometry.type()))
                .isPresent();
        PlannedTable shapes = planning.table(wasRead ? first.after(0) : layer);
        Query wkb = Part.join(shapes.parts()).query().select(SpatialJoinLayer.wkb(geometry));
        return planning.run("winding", new FindWinding(wkb, prescribed(), shapes.rows()))
                .outer();
    }

    /** Names the rings whose winding kept them from crossing the antimeridian. */
    void report(PlanningContext planning, List<BuildPolygonIndex.Ring> straight) {
        if (!straight.isEmpty()) {
            String rings = Lists.join(straight, "; ", BuildPolygonIndex.Ring::described);
            planning.note(
                    "winding",
                    "in '" + layer.name()
                            + "', winding decided that edges of over 270 degrees run straight across the map, not"
                            + " over the antimeridian, for " + rings + ". To make a ring cross, reverse it",
                    Map.of("layer", layer.name(), "rings", rings));
        }
    }
}
