package dev.millrace.internal.step.features.eval;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.AggregateKernel;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.step.features.eval.OperandValues.StoredStates;
import dev.millrace.internal.udf.code.UserAggregate;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.aggregate.VariableAggregate;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.RowRanges;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a {@link FeaturePlan} for query rows, over events and summaries that are in memory. All the requests share one
 * sort of the events. Buckets are evaluated side by side, as are the requests of a very large one. No result depends on that.
 */
public final class FeatureEvaluator {
    /** With more rows than this a bucket is in no cache anyway, and could keep one thread busy long after the others. */
    private static final int LARGE_BUCKET_ROWS = 1 << 19;

    /** Runs numbered pieces of work, on any threads and in any order. If some fail, it throws what the first of those did. */
    public interface Threads {
        Threads ONE = (pieces, work) -> IntStream.range(0, pieces).forEach(work);

        void forEach(int pieces, IntConsumer work);

        default <T> List<T> map(int pieces, IntFunction<T> work) {
            AtomicReferenceArray<T> results = new AtomicReferenceArray<>(pieces);
            forEach(pieces, piece -> results.set(piece, work.apply(piece)));
            return Lists.indexed(pieces, results::get);
        }
    }

    /** Takes the states of one request for one bucket of query rows, in that bucket's order. */
    private interface Sink {
        void accept(int request, AggregateStates states, SortedBucket queries);
    }

    /**
     * The results of query rows.
     *
     * @param values by slot, the id of each query row and then the {@link Fold#encodedResult} of each request
     * @param needsEarlierEvents for a plan that {@link FeaturePlan#seeksLastEvents}, or that counts events of which none is
     *     late, whether some row found too few
     */
    public record Results(Batch values, boolean needsEarlierEvents) {}

    private final FeaturePlan plan;
    private final ZoneId zone;
    private final KeyedBatch events;
    private final @Nullable KeyedBatch summaries;
    private final IntFunction<String> describeKey;
    private final Threads threads;

    private final FoldLoops loops;
    private final Map<FeaturePlan.Request, SharedCategories> categories;
    private final AtomicBoolean needsEarlier = new AtomicBoolean();

    private final Map<Fold.Operand, List<List<Integer>>> requests;
    private final List<List<ColumnVector>> emptyResults;
    private final boolean seeksLastEvents;

    /**
     * Takes the batches, which it only reads.
     *
     * @param summaries of stretches of time that the events leave out, none of which may straddle the edge of a window
     * @param describeKey gives words such as " for the key 'a'" from a key's code, for when the user's code fails
     */
    public FeatureEvaluator(
            FeaturePlan plan,
            ZoneId zone,
            KeyedBatch events,
            @Nullable KeyedBatch summaries,
            IntFunction<String> describeKey,
            Threads threads) {
        this(new PreparedPlan(plan, zone), events, summaries, describeKey, threads);
    }

    /** The same, for a plan that is evaluated many times. */
    public FeatureEvaluator(
            PreparedPlan prepared,
            KeyedBatch events,
            @Nullable KeyedBatch summaries,
            IntFunction<String> describeKey,
            Threads threads) {
        this.plan = prepared.plan;
        this.zone = prepared.zone;
        this.loops = prepared.loops;
        this.categories = prepared.categories;
        this.requests = prepared.requests;
        this.emptyResults = prepared.emptyResults;
        this.seeksLastEvents = prepared.seeksLastEvents;
        this.events = events;
        this.summaries = summaries;
        this.describeKey = describeKey;
        this.threads = threads;
    }

    public Results results(KeyedBatch queries) {
        // Touching new memory takes long enough to be worth sharing.
        List<List<ColumnVector>> vectors = threads.map(
                plan.requests().size(), request -> Lists.map(emptyResults.get(request), queries::newColumnLike));
        needsEarlier.set(false);
        evaluate(queries, true, (request, finished, bucket) -> {
            AggregateKernel kernel = plan.requests().get(request).kernel();
            if (seeksLastEvents
                    && plan.coversAllHistory(request)
                    && hasFewer(finished.counts(), kernel.lastEvents(), bucket)) {
                needsEarlier.set(true);
            }
            ColumnVector first = vectors.get(request).get(0);
            if (first.codec().isText()) {
                bucket.put(finished.texts(), first);
                return;
            }
            List<long[]> words = kernel.resultWords(finished);
            List<long[]> targets = Lists.flatMap(vectors.get(request), vector -> List.of(vector.words()));
            for (int word = 0; word < words.size(); word++) {
                bucket.put(words.get(word), targets.get(word));
            }
        });
        return new Results(queries.withIds(Lists.flatMap(vectors, some -> some)), needsEarlier.get());
    }

    /** For a plan that {@link FeaturePlan#hasBarriers}, the first touches among these events and summaries. */
    public BarrierTouches touches(KeyedBatch queries) {
        BarrierTouches touches = new BarrierTouches(plan, queries);
        List<Integer> buckets = largestFirst(queries);
        threads.forEach(buckets.size(), i -> {
            int index = buckets.get(i);
            try (SortedBucket rows = queries.sort(index, -1);
                    SortedBucket bucket = events.sort(index, tieColumn());
                    SortedBucket stored = summaries == null ? null : summaries.sort(index, -1)) {
                BarrierEvaluator barriers = new BarrierEvaluator(plan, rows, bucket, stored, zone);
                for (int request = 0; request < plan.requests().size(); request++) {
                    barriers.evaluate(request, touches);
                }
            }
        });
        return touches;
    }

    /** By slot, the id of each query row and then the {@link FeaturePlan#stateWords} of each request. */
    public Batch states(KeyedBatch queries) {
        List<List<ColumnVector>> byRequest =
                Lists.map(plan.requests(), request -> Lists.map(plan.stateWords(request.fold()), queries::newColumn));
        evaluate(queries, false, (request, states, bucket) -> {
            List<ColumnVector> vectors = byRequest.get(request);
            if (plan.foldOf(request).kernel().hasVariableState()) {
                bucket.put(states.texts(), vectors.get(0));
                return;
            }
            for (int i = 0; i < vectors.size(); i++) {
                long[] values = i == 0 ? states.counts() : states.words()[i - 1];
                bucket.put(values, vectors.get(i).words()[0]);
            }
        });
        return queries.withIds(byRequest.stream().flatMap(List::stream).toList());
    }

    /** Rows with a null key do not count. They come first in the first bucket. */
    private static boolean hasFewer(long[] counts, int wanted, SortedBucket queries) {
        int first = queries.code(0) == 0 ? queries.order().start(1) : 0;
        return Arrays.stream(counts, first, counts.length).anyMatch(count -> count < wanted);
    }

    /** @param finish whether to give finished states, in which the words are those of the results */
    private void evaluate(KeyedBatch queries, boolean finish, Sink sink) {
        List<Integer> largestFirst = largestFirst(queries);
        try {
            threads.forEach(largestFirst.size(), i -> sortAndEvaluate(largestFirst.get(i), queries, finish, sink));
        } catch (KeyFault failed) {
            throw failed.asFailure(describeKey);
        }
    }

    /** The buckets that have query rows, those with the most events first. */
    private List<Integer> largestFirst(KeyedBatch queries) {
        return IntStream.range(0, queries.bucketCount())
                .filter(index -> queries.size(index) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(index -> -events.size(index)))
                .toList();
    }

    private int tieColumn() {
        int sequence = plan.inputs().size() + (plan.late() ? 1 : 0);
        return events.columns().size() > 1 + sequence ? sequence : -1;
    }

    private void sortAndEvaluate(int index, KeyedBatch queries, boolean finish, Sink sink) {
        try (SortedBucket rows = queries.sort(index, -1);
                SortedBucket bucket = events.sort(index, tieColumn());
                SortedBucket stored = summaries == null ? null : summaries.sort(index, -1)) {
            try {
                evaluateBucket(bucket, stored, rows.order(), finish, (request, all) -> sink.accept(request, all, rows));
            } catch (UserAggregate.Fault fault) {
                throw KeyFault.find(
                        fault, rows, some -> evaluateBucket(bucket, stored, some, finish, (request, states) -> {}));
            }
        }
    }

    private void evaluateBucket(
            SortedBucket bucket,
            @Nullable SortedBucket stored,
            KeyTimeOrder queries,
            boolean finish,
            BiConsumer<Integer, AggregateStates> results) {
        long[] delays = plan.late() ? bucket.values(plan.inputs().size())[0] : null;
        WindowRanges.Finder finder = new WindowRanges.Finder(
                bucket.order(), delays, bucket::nulls, stored == null ? null : stored.order(), zone);

        Threads ofBucket = bucket.order().size() + queries.size() > LARGE_BUCKET_ROWS ? threads : Threads.ONE;
        List<List<WindowRanges>> windows = ofBucket.map(
                plan.windows().size(), i -> finder.of(plan.windows().get(i), queries));
        if (finder.hasShortWindow(bucket.code(0) == 0 ? 1 : 0)) {
            needsEarlier.set(true);
        }
        List<Optional<StoredStates>> ofFolds = Lists.indexed(
                plan.folds().size(), fold -> Optional.ofNullable(stored).map(rows -> storedStates(rows, fold)));
        BitSet inTails = plan.countsEvents() && stored != null ? bucket.nulls(plan.sliceMark()) : new BitSet();
        requests.forEach((operand, onOperand) -> {
            OperandValues all = new OperandValues(bucket, operand, new BitSet());
            OperandValues inSlice = inTails.isEmpty() ? all : new OperandValues(bucket, operand, inTails);
            ofBucket.forEach(onOperand.size(), i -> {
                FeaturePlan.Request request =
                        plan.requests().get(onOperand.get(i).get(0));
                List<WindowRanges> chains = windows.get(request.window());
                OperandValues values = plan.windows().get(request.window()).countsEvents() ? all : inSlice;
                AggregateStates states =
                        states(request, values, ofFolds.get(request.fold()), chains, queries.size(), finish);
                onOperand.get(i).forEach(number -> results.accept(number, states));
            });
        });
    }

    private AggregateStates states(
            FeaturePlan.Request request,
            OperandValues values,
            Optional<StoredStates> stored,
            List<WindowRanges> chains,
            int queries,
            boolean finish) {
        Fold fold = plan.folds().get(request.fold());
        if (fold.kernel().holdsWindow()) {
            return overChains(chains, queries, chain -> values.slideRetracting(fold, chain));
        }
        if (fold.kernel().hasVariableState()) {
            return loops.useVariable(
                    request.fold(),
                    aggregate -> overChains(chains, queries, chain -> {
                        VariableAggregate.Windows windows = values.windows(fold, stored, chain);
                        return finish
                                ? aggregate.results(windows)
                                : AggregateStates.ofTexts(windows.ranges().lengths(), aggregate.states(windows));
                    }));
        }
        return loops.use(request.fold(), aggregate -> {
            Function<RowRanges, AggregateStates> slide = slide(request, aggregate, values);
            AggregateStates states =
                    overChains(chains, queries, chain -> values.states(fold, aggregate, slide, stored, chain));
            return finish ? states.finish(aggregate) : states;
        });
    }

    /** Gives the states of some ranges of the values, from passes that other requests share where they can. */
    private Function<RowRanges, AggregateStates> slide(
            FeaturePlan.Request request, MergeableAggregate aggregate, OperandValues values) {
        SharedCategories shared = categories.get(request);
        if (shared != null) {
            int number = SharedCategories.number(plan, request);
            return ranges -> values.categorySums(shared.numbers(), ranges).statesOf(aggregate, number);
        }
        AggregateKernel kernel = plan.folds().get(request.fold()).kernel();
        return loops.isShared(request)
                ? ranges -> values.fromStatistics(aggregate, ranges)
                : ranges -> values.slide(kernel, aggregate, ranges);
    }

    /** Computes the states of each chain of query rows, and puts them back in the order of the bucket. */
    private static AggregateStates overChains(
            List<WindowRanges> chains, int queries, Function<WindowRanges, AggregateStates> states) {
        AggregateStates all = null;
        for (WindowRanges chain : chains) {
            AggregateStates some = states.apply(chain);
            if (chain.positions() == null) {
                return some;
            }
            all = all == null ? some.withRoomFor(queries) : all;
            all.put(chain.positions(), some);
        }
        return requireNonNull(all);
    }

    private StoredStates storedStates(SortedBucket stored, int fold) {
        int first = IntStream.range(0, fold)
                .map(earlier -> plan.stateColumns(earlier).size())
                .sum();
        if (plan.folds().get(fold).kernel().hasVariableState()) {
            return new StoredStates(stored.order(), AggregateStates.ofTexts(new long[0], stored.texts(first)));
        }
        long[][] words = new long[plan.folds().get(fold).width()][];
        Arrays.setAll(words, word -> stored.values(first + 1 + word)[0]);
        return new StoredStates(stored.order(), new AggregateStates(stored.values(first)[0], words));
    }
}
