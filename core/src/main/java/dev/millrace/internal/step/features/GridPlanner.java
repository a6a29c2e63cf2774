package dev.millrace.internal.step.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a row for each key and each multiple of a period. Parts are cut at powers of two of the multiples, so that a longer
 * grid keeps the earlier cuts.
 *
 * @param schema the keys, and then a column for each of {@code times}
 * @param times SQL over the columns of {@link PeriodMultiples#list}, which is {@code i}
 */
record GridPlanner(EveryPeriod period, Schema schema, List<String> times) {
    /** Each key that is not null, with the least of its times as {@link TimeExtent#TIME}. */
    static PlannedTable firstTimes(PlanningContext planning, PlannedTable events, List<Column> keys, String nanos) {
        Column time = new Column(Sql.RESERVED + "seen", SqlType.BIGINT);
        List<String> items = Stream.concat(keys.stream().map(Column::sql), Stream.of(time.as(nanos)))
                .toList();
        PlannedTable timed = events.map(
                Schema.of(Lists.plus(keys, time), RowOrder.BY_VALUE),
                rows -> rows.where(Column.noneNull(keys)).select(items));
        PlannedTable firstTimes = new Aggregation(keys, List.of(Aggregation.Call.of("min", TimeExtent.TIME, time)))
                .plan(planning, "first events", timed);
        return firstTimes.map(firstTimes.schema(), rows -> rows.where(TimeExtent.TIME.sql() + " IS NOT NULL"));
    }

    /** @param firstTimes the keys, each with the time of its first possible row */
    PlannedTable fill(PlanningContext planning, PlannedTable firstTimes, Interval within) {
        List<TimeExtent> extents = TimeExtent.of(planning.within("keys"), firstTimes.parts());
        List<KeyPart> keyParts = IntStream.range(0, extents.size())
                .filter(i -> extents.get(i).rows() > 0
                        && Math.max(within.start(), extents.get(i).first()) < within.end())
                .mapToObj(i -> new KeyPart(planning, firstTimes.parts().get(i), extents.get(i), within))
                .toList();
        period.checkRows(keyParts.stream()
                .mapToDouble(keyPart -> keyPart.rows(period.multiples()))
                .sum());
        List<Part> parts = new ArrayList<>();
        for (KeyPart keyPart : keyParts) {
            cut(keyPart, -(1L << 60), 0, parts);
            cut(keyPart, 0, 1L << 60, parts);
        }
        return Blocks.store(planning, "fill", new PlannedTable(schema, parts, PlannedTable.Layout.UNORDERED));
    }

    /** One part of the keys, and the extent of their first times. */
    private record KeyPart(PlanningContext planning, Part keys, TimeExtent firstTimes, Interval within) {
        long indexFrom(long time, PeriodMultiples multiples) {
            return multiples.firstFrom(
                    Math.max(within.start(), time), planning.times().zone());
        }

        /** About how many rows the grid of these keys has. */
        double rows(PeriodMultiples multiples) {
            long end = indexFrom(within.end(), multiples);
            return (double) firstTimes.rows()
                    * firstTimes.sample().stream()
                            .mapToLong(first -> Math.max(0, end - indexFrom(first, multiples)))
                            .average()
                            .orElse(0);
        }
    }

    private void cut(KeyPart keyPart, long cellStart, long cellEnd, List<Part> parts) {
        PeriodMultiples multiples = period.multiples();
        ZoneId zone = keyPart.planning().times().zone();
        long from = Math.max(cellStart, keyPart.indexFrom(keyPart.firstTimes().first(), multiples));
        long to = Math.min(cellEnd, keyPart.indexFrom(keyPart.within().end(), multiples));
        if (from >= to) {
            return;
        }
        long last = multiples.at(to - 1, zone);
        double rows = (double) (to - from)
                * (double) Math.max(1, keyPart.firstTimes().estimate(Interval.between(Long.MIN_VALUE, last)));
        if (rows > (double) keyPart.planning().blockRows() && to - from > 1) {
            long middle = cellStart + (cellEnd - cellStart) / 2;
            cut(keyPart, cellStart, middle, parts);
            cut(keyPart, middle, cellEnd, parts);
            return;
        }
        List<Column> columns = schema.columns();
        int keys = columns.size() - times.size();
        String items = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        i < keys ? "k." + columns.get(i).sql() : columns.get(i).as(times.get(i - keys)))
                .collect(joining(", "));
        Query started = keyPart.keys().query().where(TimeExtent.TIME.sql() + " <= " + Sql.bigint(last));
        Query grid = Query.of(
                "SELECT {} FROM ({}) i CROSS JOIN ({}) k WHERE i.micros * 1000 >= k.{}",
                items,
                multiples.list(from, to, zone),
                started,
                TimeExtent.TIME.sql());
        parts.add(new Part(grid.orderBy(Column.list(columns)), (long) rows));
    }
}
