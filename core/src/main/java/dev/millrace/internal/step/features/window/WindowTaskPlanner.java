package dev.millrace.internal.step.features.window;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.step.features.eval.FeaturePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** Plans the tasks of one group: one for each slice of time in each shard of keys, after the summaries that they read. */
public final class WindowTaskPlanner {
    private final PlanningContext planning;
    private final EventColumns columns;
    private final FinishedAggregates finished;
    private final TimeIndexedParts allEvents;
    private final TimeIndexedParts allQueries;
    private final FeaturePlan plan;
    private final boolean tiesAreInOrder;
    private final WindowTaskSizes sizes;
    private final KeySharding sharding;
    private final AnsweredSlices results;

    /** @param tiesAreInOrder whether the parts of the events give their rows in the order that breaks ties */
    public WindowTaskPlanner(
            PlanningContext planning,
            EventColumns columns,
            FinishedAggregates finished,
            boolean tiesAreInOrder,
            TimeIndexedParts events,
            TimeIndexedParts queries,
            AnsweredSlices results) {
        this.results = results;
        this.allQueries = queries;
        this.allEvents = events;
        this.finished = finished;
        this.planning = planning;
        this.columns = columns;
        this.plan = columns.plan();
        this.tiesAreInOrder = tiesAreInOrder;
        this.sharding = new KeySharding(planning, plan.keyColumns());
        boolean scansOnce = events.areMostlyScattered()
                && fitsOneTask(planning, plan, Part.rows(events.parts()), Part.rows(queries.parts()));
        this.sizes = WindowTaskSizes.of(planning.taskSize(), plan, scansOnce);
    }

    /** Whether a single task would hold this many events and query rows, if they were in no order. */
    public static boolean fitsOneTask(PlanningContext planning, FeaturePlan plan, long events, long queries) {
        long words = (events + queries) * plan.wordsPerEvent() + queries * plan.wordsPerResult();
        return words <= WindowTaskSizes.of(planning.taskSize(), plan, true).maxWords();
    }

    /** Adds the results that are missing. */
    public void evaluate() {
        long tailKeys = keysOfTails();
        KeyShardPlan whole = shard(allEvents, allQueries, tiesAreInOrder, tailKeys);
        // Keys are worth counting only where summaries are needed.
        OptionalLong keys = plan.keys().isEmpty()
                ? OptionalLong.of(1)
                : whole.summariesAt(0).isEmpty()
                        ? OptionalLong.empty()
                        : OptionalLong.of(
                                sharding.estimateKeys(whole.eventsRead().parts()));
        int shards = plan.keys().isEmpty() ? 1 : shardCount(whole, keys.orElse(1));
        List<KeyShardPlan> shardPlans = shards == 1
                ? List.of(withScatteredPartsSorted(whole, tailKeys))
                : sharded(whole.eventsRead(), allQueries, shards, tailKeys / shards);
        boolean triesRecent = keys.isPresent()
                && keys.getAsLong() <= sizes.maxRecentKeys()
                && shardPlans.stream().anyMatch(KeyShardPlan::triesRecent);
        if (triesRecent) {
            List<KeyShardPlan.Job> answered = run("windows", shardPlans, KeyShardPlan::firstTries);
            shardPlans.forEach(shard -> shard.dropAnswered(answered));
        }
        summarise(shardPlans);
        TailPlan.run(planning, Lists.map(shardPlans, KeyShardPlan::tails));
        run(triesRecent ? "windows over all history" : "windows", shardPlans, KeyShardPlan::jobs);
    }

    /**
     * What query rows at some times need of the events, whatever their keys.
     *
     * @param events with the {@link EventColumns}. Those of equal time come in their order
     * @param summaries of the stretches of time that those leave out
     */
    public record History(List<Query> events, List<Query> summaries) {}

    /** Makes the same summaries and tails as {@link #evaluate} would, so that those of a run are reused. */
    public History history(Interval queryTimes) {
        TimeSlicer slicer = slicer(allEvents, allQueries, tiesAreInOrder, keysOfTails());
        TimeSlicer.Slice slice = slicer.slice(queryTimes);
        KeyShardPlan whole = new KeyShardPlan(slicer, List.of(slice), columns, finished, tiesAreInOrder);
        summarise(List.of(whole));
        TailPlan.run(planning, List.of(whole.tails()));
        EventLoader loader = whole.source(slice);
        List<Query> pieces = Lists.map(loader.pieces(), EventLoader.Piece::query);
        // DuckDB drops the order of a subquery unless something, here the offset, depends on it.
        return new History(
                loader.sequenced()
                        ? Lists.map(pieces, rows -> Query.of("{} OFFSET 0", rows.orderBy(EventColumns.SEQUENCE.sql())))
                        : pieces,
                loader.summaries());
    }

    /** About how many keys a tail would have. They are counted only if there may be tails. */
    private long keysOfTails() {
        if (plan.keys().isEmpty()) {
            return 1;
        }
        long events = allEvents.estimate(Interval.ALL);
        return plan.countsEvents() && events > sizes.taskRows() ? sharding.estimateKeys(allEvents.parts()) : events;
    }

    private KeyShardPlan shard(TimeIndexedParts events, TimeIndexedParts queries, boolean inOrder, long keys) {
        return new KeyShardPlan(slicer(events, queries, inOrder, keys), columns, finished, inOrder);
    }

    private TimeSlicer slicer(TimeIndexedParts events, TimeIndexedParts queries, boolean inOrder, long keys) {
        TailPlan tails = new TailPlan(events, columns.tail(), inOrder ? List.of() : columns.tieKeys(), keys, sizes);
        return new TimeSlicer(
                events, queries, tails, plan, planning.zone(), sizes, plan.seeksLastEvents(), results.covered());
    }

    /** Runs some jobs of each plan, adds their results to those of each part, and returns the jobs that had any. */
    private List<KeyShardPlan.Job> run(
            String what, List<KeyShardPlan> shardPlans, Function<KeyShardPlan, List<KeyShardPlan.Job>> some) {
        List<KeyShardPlan.Job> jobs = Lists.flatMap(shardPlans, some);
        String stage = fastPaths(shardPlans, jobs) + what;
        List<EvaluateWindows.Result> found = planning.run(stage, jobs, KeyShardPlan.Job::task);
        List<KeyShardPlan.Job> answered = new ArrayList<>();
        for (int job = 0; job < jobs.size(); job++) {
            EvaluateWindows.Result result = found.get(job);
            results.add(jobs.get(job).queryParts(), result);
            if (result.answered()) {
                answered.add(jobs.get(job));
            }
        }
        return answered;
    }

    /** The words with which the name of a stage starts, so that a plan shows how its tasks work. */
    private String fastPaths(List<KeyShardPlan> shardPlans, List<KeyShardPlan.Job> jobs) {
        return (shardPlans.size() == 1 && shardPlans.get(0).isSingleScan() ? "single-scan " : "")
                + (IntegerKeyCodes.suits(plan.keys()) ? "integer-key " : "")
                + (jobs.stream().anyMatch(job -> job.task().tiled()) ? "tiled " : "")
                + (plan.hasBarriers() ? "barrier " : "");
    }

    /** Keys are sharded only where time alone cannot bound a task: one instant is too large, or summaries would be. */
    private int shardCount(KeyShardPlan whole, long keys) {
        long words = whole.maxWords();
        int fitting =
                Math.max(Shuffle.shardCount(words, sizes.maxWords()), Shuffle.shardCount(keys, sizes.shardKeys()));
        if (!plan.countsEvents() || words <= sizes.maxWords()) {
            return fitting;
        }
        // Long windows of events keep a shard from being cut by time. It is also sorted to break its ties, so it must
        // be small. History that is long enough for tails can be cut, so it adds no shards, which would rerun all
        // tasks.
        long uncut = Math.min(words, whole.tails().maxRawRows() * plan.wordsPerEvent());
        return Math.max(fitting, Shuffle.shardCount(uncut, Math.max(1, sizes.maxWords() / 8)));
    }

    private KeyShardPlan withScatteredPartsSorted(KeyShardPlan shard, long keys) {
        TimeIndexedParts events = shard.events()
                .withScatteredPartsSorted(planning, "sort events by time", shard.eventReadings(), columns.all());
        TimeIndexedParts queries = shard.queries()
                .withScatteredPartsSorted(
                        planning, "sort rows by time", shard.queryReadings(), WindowResults.queryColumns(plan));
        boolean eventsStay = events.equals(shard.events());
        return eventsStay && queries.equals(shard.queries())
                ? shard
                : shard(events, queries, tiesAreInOrder && eventsStay, keys);
    }

    private List<KeyShardPlan> sharded(TimeIndexedParts events, TimeIndexedParts queries, int shards, long keys) {
        List<TimeIndexedParts> eventShards = sharding.split("events", events, columns.all(), shards);
        List<TimeIndexedParts> queryShards = sharding.split("rows", queries, WindowResults.queryColumns(plan), shards);
        return Lists.zip(eventShards, queryShards, (ofEvents, ofQueries) -> shard(ofEvents, ofQueries, false, keys));
    }

    /** Summaries of short stretches come first, and are merged into those of longer ones. */
    private void summarise(List<KeyShardPlan> shardPlans) {
        record Job(KeyShardPlan shard, Interval interval) {}
        for (int level = 0; ; level++) {
            List<Job> jobs = new ArrayList<>();
            for (KeyShardPlan shard : shardPlans) {
                shard.summariesAt(level).forEach(interval -> jobs.add(new Job(shard, interval)));
            }
            if (jobs.isEmpty()) {
                return;
            }
            List<WrittenFile> files = planning.run(
                    "summaries, level " + (level + 1), jobs, job -> job.shard().summaryTask(job.interval()));
            for (int i = 0; i < jobs.size(); i++) {
                jobs.get(i).shard().addSummary(jobs.get(i).interval(), files.get(i));
            }
        }
    }
}
