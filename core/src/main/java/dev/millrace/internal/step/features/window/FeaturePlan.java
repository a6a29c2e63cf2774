package dev.millrace.internal.step.features.window;

import static dev.millrace.internal.aggregate.FoldNumbering.number;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.aggregate.AggregateInput;
import dev.millrace.internal.aggregate.AggregateKernel;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.aggregate.FoldNumbering;
import dev.millrace.internal.aggregate.KernelCall;
import dev.millrace.internal.aggregate.KernelEncoding;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the tasks of one group compute, with everything numbered.
 *
 * @param keys the types of the key columns
 * @param inputs the types of the values of an event
 * @param late whether events have a {@link TimeExtent#DELAY}
 */
public record FeaturePlan(
        List<SqlType> keys,
        List<KernelEncoding> inputs,
        boolean late,
        List<Fold> folds,
        List<Window> windows,
        List<Request> requests)
        implements Serializable {

    /** The words that putting an event in the order of arrival, and aggregating it out of order, may take. */
    private static final int LATE_CELLS = 8;

    /** A fold over one of the windows. */
    record Request(int fold, int window) implements Serializable {}

    /** Gathers requests, of which equal ones are computed once. */
    public static final class Builder {
        private final FoldNumbering folds = new FoldNumbering();
        private final List<Window> windows = new ArrayList<>();
        private final List<Request> requests = new ArrayList<>();

        /** Returns the column that will hold the result. */
        public Column add(KernelCall call, Window window) {
            int fold = folds.add(call);
            int request = number(requests, new Request(fold, number(windows, window)));
            return resultColumn(request, folds.folds().get(fold));
        }

        public List<AggregateInput> inputs() {
            return folds.inputs();
        }

        public FeaturePlan build(List<SqlType> keys, boolean late) {
            return new FeaturePlan(
                    keys, folds.encodings(), late, folds.folds(), List.copyOf(windows), List.copyOf(requests));
        }
    }

    private static Column resultColumn(int request, Fold fold) {
        return new Column("r" + request, fold.resultEncoding().value());
    }

    /** The column of each request's result. */
    List<Column> answers() {
        return IntStream.range(0, requests.size())
                .mapToObj(request -> resultColumn(request, foldOf(request)))
                .toList();
    }

    /** The key columns. With no key there is one, which is the same in every row. */
    List<Column> keyColumns() {
        return keys.isEmpty()
                ? List.of(new Column("k0", SqlType.INTEGER))
                : IntStream.range(0, keys.size())
                        .mapToObj(i -> new Column("k" + i, keys.get(i)))
                        .toList();
    }

    /** SQL for whether no key column is null. */
    String hasKey() {
        return keyColumns().stream().map(key -> key.sql() + " IS NOT NULL").collect(joining(" AND "));
    }

    /** Select items for the key columns. */
    List<String> selectKeys(List<String> sql) {
        return IntStream.range(0, keyColumns().size())
                .mapToObj(i -> keyColumns().get(i).as(keys.isEmpty() ? "0" : sql.get(i)))
                .toList();
    }

    /** The 64-bit words that a task holds for each event. */
    int cellsForEachEvent() {
        return 2
                + (dependsOnOrder() ? 1 : 0)
                + (late ? LATE_CELLS : 0)
                + (holdsWindows() ? 2 : 0)
                + IntStream.range(0, inputs.size())
                        .filter(this::needsValues)
                        .map(input -> inputs.get(input).words())
                        .sum();
    }

    Fold foldOf(int request) {
        return folds.get(requests.get(request).fold());
    }

    Column inputColumn(int input) {
        return new Column("v" + input, inputs.get(input).value());
    }

    /** Whether the values of an input are needed, rather than only which events have one. */
    boolean needsValues(int input) {
        return folds.stream().anyMatch(fold -> fold.readsValuesOf(input));
    }

    /** All that some window reaches from rows with these extents. */
    public List<Interval> reach(List<TimeExtent> asks, ZoneId zone) {
        return Interval.union(asks.stream()
                .filter(extent -> extent.rows() > 0)
                .flatMap(extent -> windows.stream().map(window -> window.reach(extent.span(), zone))));
    }

    public boolean dependsOnOrder() {
        return folds.stream()
                .anyMatch(fold ->
                        fold.kernel().dependsOnOrder() || fold.operand().lastOfInstant());
    }

    /** Whether events reach the kernels in the order in which they are read, because no dictionary is joined to them. */
    boolean keepsOrder() {
        return keys.isEmpty()
                && IntStream.range(0, inputs.size())
                        .noneMatch(input -> needsValues(input)
                                && inputs.get(input).isCoded());
    }

    /** Whether a task must read every event of its windows, because summaries cannot stand in for them. */
    boolean holdsWindows() {
        return folds.stream().anyMatch(fold -> fold.kernel().holdsWindow());
    }

    boolean coversAllHistory(int request) {
        return windows.get(requests.get(request).window()).start() == null;
    }

    /** Whether all history is searched, but only for its last events. */
    boolean seeksLastEvents() {
        List<AggregateKernel> unbounded = IntStream.range(0, requests.size())
                .filter(this::coversAllHistory)
                .mapToObj(request -> foldOf(request).kernel())
                .toList();
        return !late && !unbounded.isEmpty() && unbounded.stream().allMatch(AggregateKernel::isOfLastEvent);
    }

    /** The same folds, each over everything before the time of the row that asks. */
    FeaturePlan overAllHistory() {
        List<Request> each = IntStream.range(0, folds.size())
                .mapToObj(fold -> new Request(fold, 0))
                .toList();
        return new FeaturePlan(keys, inputs, late, folds, List.of(new Window(null, WindowBound.NOW)), each);
    }
}
