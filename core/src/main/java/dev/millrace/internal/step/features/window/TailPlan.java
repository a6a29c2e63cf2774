package dev.millrace.internal.step.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.plan.time.TimeIndexedParts.Reading;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.step.features.window.EventLoader.Piece;
import dev.millrace.internal.step.features.window.TimeSlicer.Coverage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How the tasks of one shard reach back by a number of events. No length of time is sure to hold a key's last events, so all
 * earlier history is covered by tails. Like summaries, they are of aligned stretches of time, and long ones are made from short
 * ones, so a task reads only a few and a new day changes only the last.
 */
final class TailPlan {
    private final TimeIndexedParts events;
    private final TailColumns columns;
    private final List<SortKey> ties;
    private final long tailRows;
    private final long minRows;
    private final long maxRows;
    private final Map<Interval, Integer> levels = new LinkedHashMap<>();
    private final Map<Interval, WrittenFile> files = new HashMap<>();

    /**
     * @param ties none if the parts give their rows in the order that breaks ties
     * @param keys about how many keys the events have
     */
    TailPlan(TimeIndexedParts events, TailColumns columns, List<SortKey> ties, long keys, WindowTaskSizes sizes) {
        this.events = events;
        this.columns = columns;
        this.ties = ties;
        // A power of two, so that a few more keys seldom change a task.
        double most = (double) keys * (double) columns.rowsPerKey();
        this.tailRows = Long.highestOneBit(2 * (long) Math.max(1, Math.min(most, 0x1p50)) - 1);
        this.minRows = Math.max(sizes.minSummaryRows(), 2 * tailRows);
        this.maxRows = Math.max(sizes.taskRows(), 4 * tailRows);
    }

    TailColumns columns() {
        return columns;
    }

    /** The most events that a tail is made from directly. It depends on the keys, and not on the length of history. */
    long maxRawRows() {
        return maxRows;
    }

    /** Covers some stretches of time with the longest tails that fit, and with events where a tail would save little. */
    Coverage cover(List<Interval> gaps) {
        Coverage cover = new Coverage(new ArrayList<>(), new ArrayList<>());
        gaps.forEach(gap -> cover.add(events, events.narrow(Interval.ALL), gap, minRows));
        return new Coverage(Interval.union(cover.raw().stream()), cover.summarised());
    }

    /** About how many rows a task reads for a coverage. */
    long rows(Coverage cover) {
        return events.estimate(cover.raw()) + tailRows * cover.summarised().size();
    }

    /** Notes that some task will read the tails of a coverage. */
    void need(Coverage cover) {
        cover.summarised().forEach(this::level);
    }

    /** What the tasks that make the tails read of the events. */
    List<Reading> readings() {
        return Lists.flatMap(
                levels.keySet(), tail -> events.readings(sources(tail).raw()));
    }

    /** The rows of the largest task that makes a tail. */
    long maxTaskRows() {
        return levels.keySet().stream()
                .mapToLong(tail -> rows(sources(tail)))
                .max()
                .orElse(0);
    }

    /** Runs the tasks for the tails that some plans need, the shortest first. */
    static void run(PlanningContext planning, List<TailPlan> plans) {
        record Job(TailPlan plan, Interval tail) {}
        for (int level = 0; ; level++) {
            List<Job> jobs = new ArrayList<>();
            for (TailPlan plan : plans) {
                for (Map.Entry<Interval, Integer> tail : plan.levels.entrySet()) {
                    if (tail.getValue() == level) {
                        jobs.add(new Job(plan, tail.getKey()));
                    }
                }
            }
            if (jobs.isEmpty()) {
                return;
            }
            List<WrittenFile> written = planning.run(
                    "tails, level " + (level + 1), jobs, job -> job.plan().task(job.tail()));
            for (int i = 0; i < jobs.size(); i++) {
                jobs.get(i).plan().files.put(jobs.get(i).tail(), written.get(i));
            }
        }
    }

    /** The stored tails of a coverage, once they have been made. They have {@link TailColumns#all}. */
    List<Piece> stored(Coverage cover) {
        return Lists.map(cover.summarised(), tail -> {
            WrittenFile file = requireNonNull(files.get(tail));
            return new Piece(Blocks.scan(file, columns.all()).query(), file.rows());
        });
    }

    /** The events of a coverage that are read one by one. */
    List<Piece> raw(Coverage cover) {
        return Lists.map(events.readings(cover.raw()), reading -> new Piece(events.query(reading), reading.rows()));
    }

    /** Stored tails and then other events, as pieces with some columns that both have. */
    EventLoader loader(List<Piece> stored, List<Piece> raw, List<Column> read) {
        boolean sequenced = !ties.isEmpty();
        List<Piece> pieces = new ArrayList<>(Lists.map(stored, tail -> sequenced ? tail.inSequence() : tail));
        if (!raw.isEmpty()) {
            pieces.add(sequenced ? Piece.union(raw).inSequence(ties) : Piece.union(raw));
        }
        List<Column> all = sequenced ? Lists.plus(read, EventColumns.SEQUENCE) : read;
        List<Piece> narrow = Lists.map(pieces, piece -> piece.select(Column.list(all)));
        return new EventLoader(
                narrow.isEmpty() ? List.of(new Piece(Query.noRows(all), 0)) : narrow, sequenced, List.of());
    }

    private KeepTails task(Interval tail) {
        Coverage sources = sources(tail);
        return new KeepTails(columns, loader(stored(sources), raw(sources), columns.all()), tail.end());
    }

    private Coverage sources(Interval tail) {
        return Coverage.ofSummary(events, tail, minRows, maxRows);
    }

    private int level(Interval tail) {
        Integer level = levels.get(tail);
        if (level == null) {
            level = 1
                    + sources(tail).summarised().stream()
                            .mapToInt(this::level)
                            .max()
                            .orElse(-1);
            levels.put(tail, level);
        }
        return level;
    }
}
