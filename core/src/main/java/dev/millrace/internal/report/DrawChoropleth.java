package dev.millrace.internal.report;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/**
 * Draws a layer with the points in each polygon. It holds one shape at a time. See
 * {@link dev.millrace.internal.step.locate.LocatedPoints} for the fields.
 *
 * @param counts each polygon's number, and its points
 */
record DrawChoropleth(
        String layer,
        String namedBy,
        Query shapes,
        boolean hasStraightLongEdges,
        Query names,
        Query counts,
        long weight)
        implements Task<Choropleth> {
    private static final int MAX_FULLEST = 10;
    private static final int BYTES_PER_POLYGON = 300;

    @Override
    public Choropleth run(TaskContext context) {
        Map<Integer, Long> points = new HashMap<>();
        context.rows(counts).forEach(row -> points.put((int) row.integer(0), row.integer(1)));
        long unmatched = Objects.requireNonNullElse(points.remove(0), 0L);

        MapViewport.Builder all = new MapViewport.Builder(hasStraightLongEdges);
        TrimmedBoundingBox pointBounds = new TrimmedBoundingBox();
        int polygons = forEachShape(context, (number, shape) -> {
            all.include(shape);
            if (points.containsKey(number)) {
                pointBounds.add(shape.getEnvelopeInternal(), points.getOrDefault(number, 0L));
            }
        });
        Envelope box = pointBounds.box();
        MapViewport.Builder occupied = new MapViewport.Builder(hasStraightLongEdges);
        forEachShape(context, (number, shape) -> {
            if (points.containsKey(number)
                    && box.contains(shape.getEnvelopeInternal().centre())) {
                occupied.include(shape);
            }
        });
        MapViewport viewport =
                points.isEmpty() || occupied.build().coversMuchOf(all.build()) ? all.build() : occupied.build();
        SvgMapBuilder svg = new SvgMapBuilder(viewport);
        forEachShape(context, (number, shape) -> {
            if (viewport.project(shape)) {
                svg.add(number, shape, points.getOrDefault(number, 0L));
            }
        });

        List<TextRow> named = context.rows(names);
        BiFunction<Integer, String, Choropleth.Area> area = (number, path) -> new Choropleth.Area(
                PreviewRows.shortened(
                        Objects.requireNonNullElse(named.get(number - 1).cells().get(0), "null")),
                points.getOrDefault(number, 0L),
                path);
        List<Choropleth.Area> fullest = points.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MAX_FULLEST)
                .map(one -> area.apply(one.getKey(), ""))
                .toList();
        List<Choropleth.Area> areas = svg.isOutlined()
                ? Lists.map(svg.outlines().entrySet(), one -> area.apply(one.getKey(), one.getValue()))
                : svg.squares();
        long matched = Lists.sum(points.values());
        return new Choropleth(
                layer,
                namedBy,
                matched,
                unmatched,
                polygons,
                points.size(),
                svg.polygons(),
                svg.isOutlined(),
                viewport.width(),
                viewport.height(),
                areas,
                fullest);
    }

    /** Returns the number of rows, of which some may have no shape. */
    private int forEachShape(TaskContext context, BiConsumer<Integer, Geometry> action) {
        WKBReader reader = new WKBReader();
        AtomicInteger rows = new AtomicInteger();
        context.forEachBlob(shapes, wkb -> {
            int number = rows.incrementAndGet();
            try {
                if (wkb != null) {
                    action.accept(number, reader.read(wkb));
                }
            } catch (ParseException e) {
                throw MillraceException.failure(
                        "polygon " + number + " of '" + layer + "' cannot be drawn: " + e.getMessage());
            }
        });
        return rows.get();
    }

    @Override
    public long heapBytes() {
        return weight * BYTES_PER_POLYGON;
    }
}
