package dev.millrace.features.window;

import dev.millrace.duck.Row;
import dev.millrace.files.TimeRange;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.task.FindFacts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where in time the rows of a part lie.
 *
 * @param rows those with a time, which lie in [first, last]
 * @param untimed those with none
 * @param sample the times of evenly spaced rows, in order; all of them if the part is small
 */
public record Extent(long rows, long untimed, long first, long last, List<Long> sample) {
    /** The column of times, in nanoseconds, that the parts to be measured have. */
    public static final Column TIME = new Column(Sql.RESERVED + "time", SqlType.BIGINT);

    static final Extent EMPTY = new Extent(0, 0, 0, 0, List.of());

    private static final int SAMPLE_SIZE = 128;

    public static List<Extent> of(Planning planning, List<Part> parts) {
        return ofShards(planning, "index times", parts, "0", 1).stream()
                .map(shards -> shards.getOrDefault(0, EMPTY))
                .toList();
    }

    /**
     * The extent of some row groups, taking the times in each to be evenly spread. That is trusted only if there are
     * several, which mostly follow each other: one stray time would otherwise hide where the rest are.
     */
    public static Optional<Extent> ofRanges(List<TimeRange> ranges) {
        long rows = ranges.stream().mapToLong(TimeRange::rows).sum();
        long first = ranges.stream().mapToLong(TimeRange::first).min().orElse(0);
        long last = ranges.stream().mapToLong(TimeRange::last).max().orElse(0);
        double spans = ranges.stream()
                .mapToDouble(range -> (double) range.last() - (double) range.first())
                .sum();
        if (ranges.size() < 2
                || rows <= 2L * SAMPLE_SIZE + ranges.size()
                || spans > 1.5 * ((double) last - (double) first)) {
            return Optional.empty();
        }
        List<Long> sample = new ArrayList<>();
        for (TimeRange range : ranges) {
            long points = Math.max(1, range.rows() * SAMPLE_SIZE / rows);
            long step = range.last() / points - range.first() / points;
            for (long point = 0; point < points; point++) {
                sample.add(Math.min(range.last(), range.first() + point * step));
            }
        }
        Collections.sort(sample);
        return Optional.of(new Extent(rows, 0, first, last, sample));
    }

    /** For each part, the extent of each shard that it has rows of. */
    static List<Map<Integer, Extent>> ofShards(
            Planning planning, String what, List<Part> parts, String shard, int shards) {
        return planning.run(what, parts, part -> new FindFacts(query(part, shard, shards), part.rows())).stream()
                .map(facts ->
                        facts.rows().stream().collect(Collectors.toMap(row -> (int) row.integer(0), Extent::parse)))
                .toList();
    }

    private static Query query(Part part, String shard, int shards) {
        // An odd stride does not fall in step with rows that take turns among a round number of sources.
        long stride = part.rows() / ((long) SAMPLE_SIZE * Math.min(shards, 16)) | 1;
        return Query.of(
                "SELECT {}, count(t), count(*) - count(t), min(t), max(t), array_to_string(list(t) FILTER (n % {} = 0), ' ')"
                        + " FROM (SELECT {} AS t, {} AS shard, row_number() OVER () - 1 AS n FROM ({})){}",
                shards == 1 ? "0" : "shard",
                stride,
                TIME.sql(),
                shard,
                part.query(),
                shards == 1 ? "" : " GROUP BY shard");
    }

    private static Extent parse(Row row) {
        if (row.integer(1) == 0) {
            return new Extent(0, row.integer(2), 0, 0, List.of());
        }
        List<Long> sample = Stream.of(row.text(row.isNull(5) ? 3 : 5).split(" ", -1))
                .map(Long::valueOf)
                .sorted()
                .toList();
        return new Extent(row.integer(1), row.integer(2), row.integer(3), row.integer(4), sample);
    }

    Interval span() {
        return rows == 0 ? new Interval(0, 0) : new Interval(first, last + 1);
    }

    /** About how many rows lie in an interval. */
    public long estimate(Interval interval) {
        return interval.isEmpty() || rows == 0
                ? 0
                : rows * (rank(interval.end()) - rank(interval.start())) / sample.size();
    }

    /** A part of an interval that holds all the rows that the interval does. */
    Interval narrow(Interval interval) {
        if (sample.size() < rows || interval.isEmpty()) {
            return interval.intersect(span());
        }
        int from = rank(interval.start());
        int to = rank(interval.end());
        return from == to ? new Interval(0, 0) : new Interval(sample.get(from), sample.get(to - 1) + 1);
    }

    /** How many times in the sample are before an instant. */
    private int rank(long time) {
        int low = 0;
        for (int high = sample.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (sample.get(middle) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
