package dev.millrace.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.kernels.aggregate.States;
import dev.millrace.kernels.aggregate.Stragglers;
import dev.millrace.kernels.aggregate.Tally;
import dev.millrace.kernels.window.Arrivals;
import dev.millrace.kernels.window.Ranges;
import dev.millrace.task.Workbench;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes the state of each request for some rows that ask, from one scan and one sort of the events. */
final class Evaluation {
    /** Takes the states of one request for one bucket of the rows that ask, in that bucket's order. */
    interface Results {
        void accept(int request, States states, Timeline.Bucket asks);
    }

    private final Program program;
    private final ZoneId zone;
    private final Timeline events;
    private final int tieColumn;
    private final @Nullable Timeline summaries;

    /** The requests on each operand, which are computed together while its values are in the cache. */
    private final Map<Program.Operand, List<Integer>> requests;

    Evaluation(Workbench bench, Program program, Codes codes, EventSource source) {
        this.program = program;
        this.zone = bench.zone();
        this.requests = IntStream.range(0, program.requests().size())
                .boxed()
                .collect(Collectors.groupingBy(
                        request -> program.foldOf(request).operand(), LinkedHashMap::new, Collectors.toList()));
        this.tieColumn = source.sequenced() ? program.inputs().size() + (program.late() ? 1 : 0) : -1;
        this.events = source.pullEvents(bench, program, codes);
        this.summaries = source.summaries().isEmpty() ? null : source.pullSummaries(bench, program, codes);
    }

    void answer(Timeline asks, Results results) {

        for (int bucket = 0; bucket < asks.bucketCount(); bucket++) {
            if (!asks.isEmpty(bucket)) {
                answer(
                        events.sort(bucket, tieColumn),
                        summaries == null ? null : summaries.sort(bucket, -1),
                        asks.sort(bucket, -1),
                        results);
            }
        }
    }

    private void answer(
            Timeline.Bucket bucket, Timeline.@Nullable Bucket stored, Timeline.Bucket asks, Results results) {
        View.Finder finder = new View.Finder(
                bucket.order(),
                program.late() ? bucket.values(program.inputs().size())[0] : null,
                stored == null ? null : stored.order(),
                zone);
        List<List<View>> windows = program.windows().stream()
                .map(window -> finder.of(window, asks.order()))
                .toList();
        requests.forEach((operand, onOperand) -> {
            Values values = new Values(bucket, operand);
            for (int request : onOperand) {
                int fold = program.requests().get(request).fold();
                List<View> views = windows.get(program.requests().get(request).window());
                results.accept(
                        request,
                        together(views, asks.order().size(), view -> states(fold, values, stored, view)),
                        asks);
            }
        });
    }

    private static States together(List<View> views, int asks, Function<View, States> states) {
        States all = null;
        for (View view : views) {
            States some = states.apply(view);
            if (view.asks() == null) {
                return some;
            }
            all = all == null ? new States(asks, some.words().length) : all;
            all.put(view.asks(), some);
        }
        return requireNonNull(all);
    }

    private States states(int number, Values values, Timeline.@Nullable Bucket stored, View view) {
        Program.Fold fold = program.folds().get(number);
        long[][] words = fold.operation().needsTimes() ? values.withTimes() : values.words();
        Arrivals arrivals = view.arrivals() == null ? null : view.arrivals().closing(values.gaps());
        if (fold.operation().holdsWindow()) {
            Tally tally = fold.operation().tally(words[0], program.typeOf(fold));
            Ranges ranges = values.ranges(view.events());
            long[] results = arrivals == null ? tally.slide(ranges) : tally.slide(ranges, arrivals);
            return new States(ranges.lengths(), new long[][] {results});
        }
        Aggregate aggregate = program.aggregate(fold);
        Ranges unbroken = values.ranges(view.unbroken());
        States states = new States(values.counts(unbroken), aggregate.slide(words, unbroken));
        Ranges ofSummaries = view.summaries();
        if (stored != null && ofSummaries != null && ofSummaries.longest() > 0) {
            // Summaries and events never share an instant, and a state that depends on order has its time, so they
            // merge freely.
            states = summarised(stored, number).slide(aggregate, ofSummaries).merge(aggregate, states);
        }
        return arrivals == null
                ? states
                : states.merge(
                        aggregate,
                        Stragglers.slide(
                                aggregate, words, values.ranges(view.events()).after(unbroken), arrivals));
    }

    private States summarised(Timeline.Bucket stored, int fold) {
        int first = IntStream.range(0, fold)
                .map(earlier -> Summaries.width(program, earlier))
                .sum();
        long[][] words = new long[Summaries.width(program, fold) - 1][];
        Arrays.setAll(words, word -> stored.values(first + 1 + word)[0]);
        return new States(stored.values(first)[0], words);
    }
}
