package dev.millrace.internal.step.locate;

import static java.util.Map.entry;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.polygon.Winding;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One layer of a {@link SpatialJoin}.
 *
 * @param taken each new column, with the column of the layer that it comes from
 * @param distance the new column of metres
 */
record SpatialJoinLayer(
        SpatialStep step, BoundTable layer, Column geometry, Map<Column, Column> taken, Optional<Column> distance) {
    /** Points are taken to be swapped if fewer than this share match, and at least half would the other way round. */
    private static final double ALMOST_NONE = 0.02;

    /** @param straight the rings that winding kept from crossing the antimeridian */
    record Indexed(LayerSearch search, List<LayerShapes.Ring> straight) {}

    /** The columns that the step adds, in order. */
    List<Column> added() {
        return Lists.concat(List.copyOf(taken.keySet()), distance.stream().toList());
    }

    /** Whether a report can draw the points in each polygon, and name the polygons. */
    boolean isMapped() {
        return step.matchesByCover() && !taken.isEmpty();
    }

    /**
     * Builds the layer's indexes. They depend on no column but the shapes, so taking another column locates nothing again. How the
     * outer rings wind decides whether an edge of over 270° crosses the antimeridian.
     */
    Indexed index(PlanningContext planning) {
        PlannedTable table = planning.table(layer);
        boolean locates = step.matchesByCover();
        Function<LayerShapes, Task<LayerShapes.Index>> task = shapes -> locates
                ? new BuildPolygonIndex(shapes, table.rows())
                : new BuildShapeIndex(shapes, step.k(), table.rows());
        LayerShapes prescribed = new LayerShapes(
                step.match().layer(),
                inOrder(table, wkb()),
                geometry.type().isGeometry(),
                prescribedWinding(),
                locates);
        LayerShapes.Index first = planning.run("index", task.apply(prescribed));
        // Few layers have long edges, so only those pay for finding how their rings really wind.
        LayerShapes found = first.hasLongEdges() ? prescribed.wound(foundWinding(planning)) : prescribed;
        LayerShapes.Index index =
                found.outer() == prescribed.outer() ? first : planning.run("index, rewound", task.apply(found));
        DataFile sections = locates ? null : index.file();
        if (locates && step.withinMetres() > 0) {
            sections = planning.run("index of borders", new BuildShapeIndex(found, step.k(), table.rows()))
                    .file();
        }
        return new Indexed(
                new LayerSearch(
                        locates ? index.file() : null,
                        sections,
                        index.shapes(),
                        step.k(),
                        step.withinMetres(),
                        distance.isPresent()),
                index.straight());
    }

    private Winding prescribedWinding() {
        return layer.schema().labelContext().provenance().prescribedWinding();
    }

    /** The shapes are taken as they were read, before any step, so that filtering some out does not change what another covers. */
    private Winding foundWinding(PlanningContext planning) {
        BoundTable first = layer;
        while (first.from().isPresent()) {
            first = first.from().get();
        }
        boolean wasRead = Column.find(first.start().columns(), geometry.name())
                .filter(column -> column.type().equals(geometry.type()))
                .isPresent();
        PlannedTable shapes = planning.table(wasRead ? first.after(0) : layer);
        Query wkb = Part.join(shapes.parts()).query().select(wkb());
        return planning.run("winding", new FindWinding(wkb, prescribedWinding(), shapes.rows()))
                .outer();
    }

    /** Names the rings whose winding kept them from crossing the antimeridian. */
    void reportWinding(PlanningContext planning, List<LayerShapes.Ring> straight) {
        if (!straight.isEmpty()) {
            String rings = Lists.join(straight, "; ", LayerShapes.Ring::described);
            planning.note(
                    "winding",
                    "in '" + layer.name()
                            + "', winding decided that edges of over 270 degrees run straight across the map, not"
                            + " over the antimeridian, for " + rings + ". To make a ring cross, reverse it",
                    Map.of("layer", layer.name(), "rings", rings));
        }
    }

    /** @param number the column of {@code points} that holds each one's polygon in this layer */
    LocatedPoints located(PlanningContext planning, List<Part> points, Column number, boolean hasStraightLongEdges) {
        PlannedTable table = planning.table(layer);
        Column name = namingColumn();
        return new LocatedPoints(
                layer.name(),
                name.name(),
                inOrder(table, wkb()),
                hasStraightLongEdges,
                inOrder(table, SqlType.TEXT.cast(name.sql())),
                table.rows(),
                Lists.map(
                        points, part -> part.map(rows -> rows.select("coalesce(" + number.sql() + ", 0) AS polygon"))));
    }

    /** Of the layer's columns that are taken, the first text that is called "name", or else has that in its name, or else the first of all. */
    private Column namingColumn() {
        return Stream.of("name", ".*name.*")
                .flatMap(pattern -> taken.entrySet().stream()
                        .filter(pair -> Stream.of(pair.getKey(), pair.getValue())
                                .anyMatch(column -> column.type().isText()
                                        && Sql.fold(column.name()).matches(pattern))))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> taken.values().iterator().next());
    }

    private String wkb() {
        return geometry.type().isGeometry() ? "ST_AsWKB(" + geometry.sql() + ")" : geometry.sql();
    }

    /** Select items over the shapes, in the order of their numbers. */
    static Query inOrder(PlannedTable polygons, String value) {
        Query values = Part.join(polygons.parts()).query().select(value);
        return polygons.layout() == PlannedTable.Layout.SORTED
                ? values
                : Query.of(
                        "{} ORDER BY {}", values, SortKey.list(polygons.schema().sortKeys()));
    }

    private void checkSwap(PointColumns points, MatchCounts counts) {
        OutsidePoints outside = counts.outside();
        long inside = counts.points() - outside.count();
        if (step.match().checksSwap()
                && outside.count() >= step.minPointsForSwap()
                && (double) inside < ALMOST_NONE * (double) counts.points()
                && 2 * outside.insideIfSwapped() >= counts.points()) {
            throw MillraceException.failure(
                    step.match().point().get(0).place(),
                    String.format(
                            Locale.ROOT,
                            "only %,d of %,d points lie %s '%s', but %,d more would with the columns swapped. Write %s, or if they are right, add 'check_swap: false'.",
                            inside,
                            counts.points(),
                            step.matchesByCover() ? "in" : "in the region of",
                            layer.name(),
                            outside.insideIfSwapped(),
                            points.swapped()));
        }
    }

    /** Tells the user how many points matched, or fails if their columns seem to be swapped. */
    void report(PlanningContext planning, PointColumns points, MatchCounts counts) {
        checkSwap(points, counts);
        long matched = counts.covered() + counts.near();
        double share = counts.points() == 0 ? 0 : (double) matched / (double) counts.points();
        String sentence = String.format(
                Locale.ROOT,
                "%,d of %,d points (%.1f%%) matched '%s'%s%s",
                matched,
                counts.points(),
                // Rounded down, so that 100% means all.
                Math.floor(1000 * share) / 10,
                layer.name(),
                counts.near() == 0 || !step.matchesByCover()
                        ? ""
                        : String.format(Locale.ROOT, ", %,d of them as the nearest", counts.near()),
                counts.blank() == 0 ? "" : String.format(Locale.ROOT, "; %,d more had no coordinates", counts.blank()));
        planning.note(
                step.verb(),
                sentence,
                Map.ofEntries(
                        entry("layer", layer.name()),
                        entry("points", counts.points()),
                        entry("matched", matched),
                        entry("share", share),
                        entry("nearest", counts.near()),
                        entry("no_coordinates", counts.blank())));
    }
}
