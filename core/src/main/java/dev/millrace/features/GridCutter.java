package dev.millrace.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.plan.Part;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.time.Extent;
import dev.millrace.time.Interval;
import dev.millrace.time.Multiples;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Cuts the grid of some keys into parts, at powers of two of its instants so that a longer grid keeps the earlier cuts. */
final class GridCutter {
    private final Multiples multiples;
    private final ZoneId zone;
    private final Part keys;
    private final Extent starts;
    private final long firstIndex;
    private final long endIndex;

    /**
     * @param keys the keys, each with the time of its first possible row
     * @param starts the extent of those times
     * @param end the grid covers [start, end)
     */
    GridCutter(Multiples multiples, ZoneId zone, Part keys, Extent starts, long start, long end) {
        this.multiples = multiples;
        this.zone = zone;
        this.keys = keys;
        this.starts = starts;
        long first = Math.max(start, starts.first());
        this.firstIndex = first < end ? multiples.firstFrom(first, zone) : 0;
        this.endIndex = first < end ? multiples.firstFrom(end, zone) : 0;
    }

    /** About how many rows the grid has. */
    double rows() {
        double meanInstants = starts.sample().stream()
                .mapToDouble(start ->
                        (double) Math.max(0, endIndex - Math.max(firstIndex, multiples.firstFrom(start, zone))))
                .average()
                .orElse(0);
        return firstIndex < endIndex ? meanInstants * (double) starts.rows() : 0;
    }

    /** @param columns the keys, then the time */
    List<Part> parts(List<Column> columns, long blockRows) {
        List<Part> parts = new ArrayList<>();
        cut(-(1L << 60), 0, columns, blockRows, parts);
        cut(0, 1L << 60, columns, blockRows, parts);
        return parts;
    }

    private void cut(long cellStart, long cellEnd, List<Column> columns, long blockRows, List<Part> parts) {
        long from = Math.max(cellStart, firstIndex);
        long to = Math.min(cellEnd, endIndex);
        if (from >= to) {
            return;
        }
        long last = multiples.at(to - 1, zone);
        double rows =
                (double) (to - from) * (double) Math.max(1, starts.estimate(new Interval(Long.MIN_VALUE, last + 1)));
        if (rows > (double) blockRows && to - from > 1) {
            long middle = cellStart + (cellEnd - cellStart) / 2;
            cut(cellStart, middle, columns, blockRows, parts);
            cut(middle, cellEnd, columns, blockRows, parts);
            return;
        }
        Column time = columns.get(columns.size() - 1);
        String items = columns.stream()
                .map(column -> column.equals(time) ? time.as("make_timestamptz(i.micros)") : "k." + column.sql())
                .collect(joining(", "));
        Query started = keys.query().where(Extent.TIME.sql() + " <= " + Sql.bigint(last));
        Query grid = Query.of(
                "SELECT {} FROM ({}) i CROSS JOIN ({}) k WHERE i.micros * 1000 >= k.{}",
                items,
                multiples.list(from, to, zone),
                started,
                Extent.TIME.sql());
        parts.add(new Part(grid.orderBy(Column.list(columns)), (long) rows));
    }
}
