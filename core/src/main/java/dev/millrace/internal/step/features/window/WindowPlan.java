package dev.millrace.internal.step.features.window;

import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans the tasks of one group: one for each slice of time in each shard of keys, after the summaries that they read. */
public final class WindowPlan {
    private final PlanningContext planning;
    private final EventColumns columns;
    private final FeaturePlan program;
    private final boolean tiesAreInOrder;
    private final WindowTaskSizes limits;

    /** @param tiesAreInOrder whether the parts of the events give their rows in the order that breaks ties */
    public WindowPlan(PlanningContext planning, EventColumns columns, boolean tiesAreInOrder) {
        this.planning = planning;
        this.columns = columns;
        this.program = columns.program();
        this.tiesAreInOrder = tiesAreInOrder;
        this.limits = WindowTaskSizes.of(planning.taskSize(), program);
    }

    /** For each part of the rows that ask, a query with the {@link WindowResults} for each of its rows, in the same order. */
    public List<Query> answer(TimeIndexedParts events, TimeIndexedParts asks) {
        ShardPlan whole = new ShardPlan(
                events, asks, columns, tiesAreInOrder, planning.times().zone(), limits);
        // Keys are worth counting only where summaries are needed.
        OptionalLong keys = program.keys().isEmpty()
                ? OptionalLong.of(1)
                : whole.summaryLevels().isEmpty()
                        ? OptionalLong.empty()
                        : OptionalLong.of(
                                KeyCount.estimate(planning, whole.eventsRead().parts(), program.keyColumns()));
        int shards = program.keys().isEmpty() ? 1 : shardCount(whole, keys.orElse(1));
        List<ShardPlan> plans =
                shards == 1 ? List.of(withScatteredPartsSorted(whole)) : sharded(whole.eventsRead(), asks, shards);
        List<List<WindowResults.Segment>> segments = Stream.<List<WindowResults.Segment>>generate(ArrayList::new)
                .limit(asks.parts().size())
                .toList();
        boolean triesRecent = keys.isPresent()
                && keys.getAsLong() <= limits.mostRecentKeys()
                && plans.stream().anyMatch(ShardPlan::triesRecent);
        if (triesRecent) {
            List<ShardPlan.Job> answered = run("windows", plans, ShardPlan::firstTries, segments);
            plans.forEach(plan -> plan.dropAnswered(answered));
        }
        summarise(plans);
        run(triesRecent ? "windows over all history" : "windows", plans, ShardPlan::jobs, segments);
        return IntStream.range(0, segments.size())
                .mapToObj(part -> WindowResults.inOrder(
                        program,
                        segments.get(part),
                        asks.parts().get(part),
                        asks.extents().get(part)))
                .toList();
    }

    /** Runs some jobs of each plan, adds their answers to those of each part, and returns the jobs that had any. */
    private List<ShardPlan.Job> run(
            String what,
            List<ShardPlan> plans,
            Function<ShardPlan, List<ShardPlan.Job>> some,
            List<List<WindowResults.Segment>> segments) {
        List<ShardPlan.Job> jobs =
                plans.stream().map(some).flatMap(List::stream).toList();
        List<SlideWindows.Result> results = planning.run(what, jobs, ShardPlan.Job::task);
        for (int job = 0; job < jobs.size(); job++) {
            List<Integer> askParts = jobs.get(job).askParts();
            results.get(job)
                    .segments()
                    .forEach((reading, segment) ->
                            segments.get(askParts.get(reading)).add(segment));
        }
        return IntStream.range(0, jobs.size())
                .filter(job -> results.get(job).answered())
                .mapToObj(jobs::get)
                .toList();
    }

    /** Keys are sharded only where time alone cannot bound a task: one instant is too large, or summaries would be. */
    private int shardCount(ShardPlan whole, long keys) {
        return Math.max(
                Shuffle.shardCount(whole.mostCells(), limits.mostCells()),
                Shuffle.shardCount(keys, limits.shardKeys()));
    }

    private ShardPlan withScatteredPartsSorted(ShardPlan plan) {
        TimeIndexedParts events = plan.events()
                .withScatteredPartsSorted(planning, "sort events by time", plan.eventReadings(), columns.all());
        TimeIndexedParts asks = plan.asks()
                .withScatteredPartsSorted(
                        planning, "sort rows by time", plan.askReadings(), WindowResults.askColumns(program));
        boolean eventsStay = events.equals(plan.events());
        return eventsStay && asks.equals(plan.asks())
                ? plan
                : new ShardPlan(
                        events,
                        asks,
                        columns,
                        tiesAreInOrder && eventsStay,
                        planning.times().zone(),
                        limits);
    }

    private List<ShardPlan> sharded(TimeIndexedParts events, TimeIndexedParts asks, int shards) {
        List<TimeIndexedParts> eventShards = shard("events", events, columns.all(), shards);
        List<TimeIndexedParts> askShards = shard("rows", asks, WindowResults.askColumns(program), shards);
        return IntStream.range(0, shards)
                .mapToObj(shard -> new ShardPlan(
                        eventShards.get(shard),
                        askShards.get(shard),
                        columns,
                        false,
                        planning.times().zone(),
                        limits))
                .toList();
    }

    /** Each shard keeps the numbering of the parts, with an empty extent where it has no rows of one. */
    private List<TimeIndexedParts> shard(String what, TimeIndexedParts side, List<Column> carried, int shards) {
        String shard =
                Shuffle.byHash(program.keyColumns().stream().map(Column::sql).toList(), shards);
        List<Map<Integer, TimeExtent>> extents = TimeExtent.ofShards(
                planning,
                "index " + what + " by shard",
                side.parts(),
                carried.contains(TimeExtent.DELAY),
                shard,
                shards);
        List<Map<Integer, Part>> pieces = Shuffle.split(
                planning, "shuffle " + what, side.parts(), carried, shard, shards, List.of(TimeExtent.TIME));
        Part none = new Part(Query.noRows(carried), 0);
        return IntStream.range(0, shards)
                .mapToObj(index -> new TimeIndexedParts(
                        pieces.stream()
                                .map(piece -> piece.getOrDefault(index, none))
                                .toList(),
                        extents.stream()
                                .map(extent -> extent.getOrDefault(index, TimeExtent.EMPTY))
                                .toList()))
                .toList();
    }

    /** Summaries of short stretches come first, and are merged into those of longer ones. */
    private void summarise(List<ShardPlan> plans) {
        record Job(ShardPlan plan, Interval interval) {}
        int levels = plans.stream()
                .mapToInt(plan -> plan.summaryLevels().size())
                .max()
                .orElse(0);
        for (int level = 0; level < levels; level++) {
            List<Job> jobs = new ArrayList<>();
            for (ShardPlan plan : plans) {
                plan.summaryLevels()
                        .getOrDefault(level, List.of())
                        .forEach(interval -> jobs.add(new Job(plan, interval)));
            }
            List<WrittenFile> files = planning.run(
                    "summaries, level " + (level + 1), jobs, job -> job.plan().summaryTask(job.interval()));
            for (int i = 0; i < jobs.size(); i++) {
                jobs.get(i).plan().addSummary(jobs.get(i).interval(), files.get(i));
            }
        }
    }
}
