package dev.millrace.internal.report;

import dev.millrace.error.MillraceException;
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
 * Draws a layer with the points in each polygon. It holds one shape at a time. See {@link Located} for the fields.
 *
 * @param counts each polygon's number, and its points
 */
record DrawMap(
        String layer,
        String namedBy,
        Query shapes,
        boolean hasStraightLongEdges,
        Query names,
        Query counts,
        long weight)
        implements Task<PointMap> {
    private static final int FULLEST = 10;
    private static final int BYTES_A_POLYGON = 300;

    @Override
    public PointMap run(TaskContext context) {
        Map<Integer, Long> points = new HashMap<>();
        context.rows(counts).forEach(row -> points.put((int) row.integer(0), row.integer(1)));
        long unmatched = Objects.requireNonNullElse(points.remove(0), 0L);

        MapFrame.Builder all = new MapFrame.Builder(hasStraightLongEdges);
        PointBounds bulk = new PointBounds();
        int polygons = forEachShape(context, (number, shape) -> {
            all.include(shape);
            if (points.containsKey(number)) {
                bulk.add(shape.getEnvelopeInternal(), points.getOrDefault(number, 0L));
            }
        });
        Envelope box = bulk.box();
        MapFrame.Builder occupied = new MapFrame.Builder(hasStraightLongEdges);
        forEachShape(context, (number, shape) -> {
            if (points.containsKey(number)
                    && box.contains(shape.getEnvelopeInternal().centre())) {
                occupied.include(shape);
            }
        });
        MapFrame frame = points.isEmpty() || occupied.build().isMuchOf(all.build()) ? all.build() : occupied.build();
        MapSketch sketch = new MapSketch(frame);
        forEachShape(context, (number, shape) -> {
            if (frame.project(shape)) {
                sketch.add(number, shape, points.getOrDefault(number, 0L));
            }
        });

        List<TextRow> named = context.rows(names);
        BiFunction<Integer, String, PointMap.Area> area = (number, path) -> new PointMap.Area(
                SampleRows.shortened(
                        Objects.requireNonNullElse(named.get(number - 1).cells().get(0), "null")),
                points.getOrDefault(number, 0L),
                path);
        List<PointMap.Area> fullest = points.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(FULLEST)
                .map(one -> area.apply(one.getKey(), ""))
                .toList();
        List<PointMap.Area> areas = sketch.isOutlined()
                ? sketch.outlines().entrySet().stream()
                        .map(one -> area.apply(one.getKey(), one.getValue()))
                        .toList()
                : sketch.squares();
        long matched = points.values().stream().mapToLong(Long::longValue).sum();
        return new PointMap(
                layer,
                namedBy,
                matched,
                unmatched,
                polygons,
                points.size(),
                sketch.polygons(),
                sketch.isOutlined(),
                frame.width(),
                frame.height(),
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
    public Class<PointMap> resultType() {
        return PointMap.class;
    }

    @Override
    public long heapBytes() {
        return weight * BYTES_A_POLYGON;
    }
}
