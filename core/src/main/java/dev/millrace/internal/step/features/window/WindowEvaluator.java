package dev.millrace.internal.step.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.aggregate.AggregateKernel;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.udf.code.UserAggregate;
import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.LateEventTree;
import dev.millrace.kernels.window.ArrivalOrder;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.RowRanges;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes the state of each request for some rows that ask, from one scan and one sort of the events. */
final class WindowEvaluator {
    /** Takes the states of one request for one bucket of the rows that ask, in that bucket's order. */
    interface Results {
        void accept(int request, AggregateStates states, BucketedEvents.Bucket asks);
    }

    private final FeaturePlan program;
    private final boolean finishes;
    private final BiFunction<Integer, Integer, String> describeKey;
    private final Map<Integer, Aggregate> aggregates = new HashMap<>();
    private final ZoneId zone;
    private final BucketedEvents events;
    private final int tieColumn;
    private final @Nullable BucketedEvents summaries;

    /** The requests on each operand, which are computed together while its values are in the cache. */
    private final Map<Fold.Operand, List<Integer>> requests;

    /** @param finishes whether to give results, with their counts, in the place of states */
    WindowEvaluator(
            TaskContext context, FeaturePlan program, Dictionaries codes, EventSource source, boolean finishes) {
        this.finishes = finishes;
        this.describeKey = (bucket, key) -> codes.describe(context, bucket, key);
        this.program = program;
        this.zone = context.zone();
        this.requests = IntStream.range(0, program.requests().size())
                .boxed()
                .collect(Collectors.groupingBy(
                        request -> program.foldOf(request).operand(), LinkedHashMap::new, Collectors.toList()));
        this.tieColumn = source.sequenced() ? program.inputs().size() + (program.late() ? 1 : 0) : -1;
        this.events = source.pullEvents(context, program, codes);
        this.summaries = source.summaries().isEmpty() ? null : source.pullSummaries(context, program, codes);
    }

    void answer(BucketedEvents asks, Results results) {

        for (int bucket = 0; bucket < asks.bucketCount(); bucket++) {
            if (!asks.isEmpty(bucket)) {
                answer(bucket, asks.sort(bucket, -1), results);
            }
        }
    }

    private void answer(int index, BucketedEvents.Bucket asks, Results results) {
        BucketedEvents.Bucket bucket = events.sort(index, tieColumn);
        BucketedEvents.Bucket stored = summaries == null ? null : summaries.sort(index, -1);
        try {
            evaluate(bucket, stored, asks.order(), (request, states) -> results.accept(request, states, asks));
        } catch (UserAggregate.Fault fault) {
            throw blame(fault, index, asks.order(), some -> evaluate(bucket, stored, some, (request, states) -> {}));
        }
    }

    /** Finds a key on which the user's code fails, by bisection. */
    private MillraceException blame(
            UserAggregate.Fault any, int bucket, KeyTimeOrder asks, Consumer<KeyTimeOrder> evaluate) {
        UserAggregate.Fault fault = any;
        int good = 0;
        for (int bad = asks.keyCount(); bad - good > 1; ) {
            int middle = (good + bad) >>> 1;
            try {
                evaluate.accept(asks.only(
                        IntStream.range(asks.start(good), asks.start(middle)).toArray()));
                good = middle;
            } catch (UserAggregate.Fault again) {
                bad = middle;
            }
        }
        try {
            evaluate.accept(asks.only(
                    IntStream.range(asks.start(good), asks.start(good + 1)).toArray()));
        } catch (UserAggregate.Fault own) {
            fault = own;
        }
        return fault.asFailure(describeKey.apply(bucket, good));
    }

    private void evaluate(
            BucketedEvents.Bucket bucket,
            BucketedEvents.@Nullable Bucket stored,
            KeyTimeOrder asks,
            BiConsumer<Integer, AggregateStates> results) {
        WindowRanges.Finder finder = new WindowRanges.Finder(
                bucket.order(),
                program.late() ? bucket.values(program.inputs().size())[0] : null,
                stored == null ? null : stored.order(),
                zone);
        List<List<WindowRanges>> windows = program.windows().stream()
                .map(window -> finder.of(window, asks))
                .toList();
        requests.forEach((operand, onOperand) -> {
            OperandValues values = new OperandValues(bucket, operand);
            for (int request : onOperand) {
                int fold = program.requests().get(request).fold();
                List<WindowRanges> views =
                        windows.get(program.requests().get(request).window());
                AggregateStates states = together(views, asks.size(), view -> states(fold, values, stored, view));
                boolean hasResults =
                        !finishes || program.folds().get(fold).kernel().holdsWindow();
                results.accept(
                        request,
                        hasResults
                                ? states
                                : new AggregateStates(
                                        states.counts(), aggregate(fold).finish(states)));
            }
        });
    }

    private static AggregateStates together(
            List<WindowRanges> views, int asks, Function<WindowRanges, AggregateStates> states) {
        AggregateStates all = null;
        for (WindowRanges view : views) {
            AggregateStates some = states.apply(view);
            if (view.asks() == null) {
                return some;
            }
            all = all == null ? new AggregateStates(asks, some.words().length) : all;
            all.put(view.asks(), some);
        }
        return requireNonNull(all);
    }

    private AggregateStates states(
            int number, OperandValues values, BucketedEvents.@Nullable Bucket stored, WindowRanges view) {
        Fold fold = program.folds().get(number);
        long[][] words = fold.kernel().reads() == AggregateKernel.Reads.PRESENCE
                ? values.presenceWithTimes()
                : fold.kernel().needsTimes() ? values.withTimes() : values.words();
        ArrivalOrder arrivals = view.arrivals() == null ? null : view.arrivals().closing(values.gaps());
        if (fold.kernel().holdsWindow()) {
            return fold.slideRetracting(words, values.ranges(view.events()), arrivals);
        }
        Aggregate aggregate = aggregate(number);
        RowRanges unbroken = values.ranges(view.unbroken());
        RowRanges ofSummaries = view.summaries();
        AggregateStates states;
        if (stored == null || ofSummaries == null || ofSummaries.longest() == 0) {
            states = new AggregateStates(values.counts(unbroken), aggregate.slide(words, unbroken));
        } else if (fold.kernel().order() == AggregateKernel.Order.EVENTS_AND_STATES) {
            states = summarised(stored, number)
                    .slideAmong(aggregate, words, values.before(stored.order()), unbroken, ofSummaries);
        } else {
            // Summaries and events never share an instant, and our own states have their time if order matters, so they
            // merge freely.
            states = summarised(stored, number)
                    .slide(aggregate, ofSummaries)
                    .merge(aggregate, new AggregateStates(values.counts(unbroken), aggregate.slide(words, unbroken)));
        }
        return arrivals == null
                ? states
                : states.merge(
                        aggregate,
                        LateEventTree.slide(
                                aggregate, words, values.ranges(view.events()).after(unbroken), arrivals));
    }

    private Aggregate aggregate(int number) {
        return aggregates.computeIfAbsent(number, unused -> program.folds().get(number).newAggregate());
    }

    private AggregateStates summarised(BucketedEvents.Bucket stored, int fold) {
        int first = IntStream.range(0, fold)
                .map(earlier -> SummaryColumns.width(program, earlier))
                .sum();
        long[][] words = new long[SummaryColumns.width(program, fold) - 1][];
        Arrays.setAll(words, word -> stored.values(first + 1 + word)[0]);
        return new AggregateStates(stored.values(first)[0], words);
    }
}
