package dev.millrace.internal.step.features.window;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.aggregate.AggregateInput;
import dev.millrace.internal.aggregate.KernelEncoding;
import dev.millrace.internal.aggregate.Measure;
import dev.millrace.internal.aggregate.Operation;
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
import java.util.stream.Stream;

/**
 * What the tasks of one group compute, with everything numbered.
 *
 * @param keys the types of the key columns
 * @param inputs the types of the values of an event
 * @param late whether events have a {@link TimeExtent#DELAY}
 */
public record WindowProgram(
        List<SqlType> keys,
        List<SqlType> inputs,
        boolean late,
        List<Fold> folds,
        List<Window> windows,
        List<Request> requests)
        implements Serializable {

    /** The words that putting an event in the order of arrival, and aggregating it out of order, may take. */
    private static final int LATE_CELLS = 8;

    /** The values that a {@link Measure} is taken over. */
    record Operand(int selector, List<Integer> inputs, boolean lastOfInstant) implements Serializable {}

    record Fold(Operand operand, Operation operation) implements Serializable {
        /** The input whose type the result has, unless it is a count. */
        int input() {
            return operand.inputs().get(0);
        }
    }

    /** A fold over one of the windows. */
    record Request(int fold, int window) implements Serializable {}

    /** Gathers requests, of which equal ones are computed once. */
    public static final class Builder {
        private final List<Measure> measures = new ArrayList<>();
        private final List<Window> windows = new ArrayList<>();
        private final List<Request> requests = new ArrayList<>();

        /** Returns the column of the answers that will hold the result. */
        public Column add(Measure measure, Window window) {
            Measure shared = measures.stream()
                    .filter(measure::countsTheSameAs)
                    .findFirst()
                    .orElse(measure);
            int request = number(requests, new Request(number(measures, shared), number(windows, window)));
            return answer(request, measure.operation(), measure.inputs().get(0).type());
        }

        public List<AggregateInput> inputs() {
            return measures.stream()
                    .flatMap(measure -> Stream.concat(Stream.of(measure.selector()), measure.inputs().stream()))
                    .distinct()
                    .toList();
        }

        public WindowProgram build(List<SqlType> keys, boolean late) {
            List<AggregateInput> inputs = inputs();
            List<Fold> folds = measures.stream()
                    .map(measure -> new Fold(
                            new Operand(
                                    inputs.indexOf(measure.selector()),
                                    measure.inputs().stream()
                                            .map(inputs::indexOf)
                                            .toList(),
                                    measure.lastOfInstant()),
                            measure.operation()))
                    .toList();
            return new WindowProgram(
                    keys,
                    inputs.stream().map(AggregateInput::type).toList(),
                    late,
                    folds,
                    List.copyOf(windows),
                    List.copyOf(requests));
        }

        private static <T> int number(List<T> items, T item) {
            if (!items.contains(item)) {
                items.add(item);
            }
            return items.indexOf(item);
        }
    }

    private static Column answer(int request, Operation operation, SqlType input) {
        return new Column("r" + request, operation.counts() ? SqlType.BIGINT : input);
    }

    /** The column of each request's result. */
    List<Column> answers() {
        return IntStream.range(0, requests.size())
                .mapToObj(i -> answer(i, foldOf(i).operation(), typeOf(foldOf(i))))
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
                        .map(input -> encoding(input).words())
                        .sum();
    }

    KernelEncoding encoding(int input) {
        boolean summed = folds.stream()
                .anyMatch(fold -> fold.input() == input && fold.operation().kind() == Operation.Kind.EXACT_SUM);
        return KernelEncoding.of(inputs.get(input), summed);
    }

    Fold foldOf(int request) {
        return folds.get(requests.get(request).fold());
    }

    Column inputColumn(int input) {
        return new Column("v" + input, inputs.get(input));
    }

    SqlType typeOf(Fold fold) {
        return inputs.get(fold.input());
    }

    int width(Fold fold) {
        return fold.operation().width(typeOf(fold));
    }

    /** Whether the values of an input are needed, rather than only which events have one. */
    boolean needsValues(int input) {
        return folds.stream()
                .anyMatch(fold -> fold.operand().inputs().contains(input)
                        && !fold.operation().equals(Operation.COUNT));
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
                        fold.operation().dependsOnOrder() || fold.operand().lastOfInstant());
    }

    /** Whether events reach the kernels in the order in which they are read, because no dictionary is joined to them. */
    boolean keepsOrder() {
        return keys.isEmpty()
                && IntStream.range(0, inputs.size())
                        .noneMatch(input -> needsValues(input)
                                && encoding(input).isCoded());
    }

    /** Whether a task must read every event of its windows, because summaries cannot stand in for them. */
    boolean holdsWindows() {
        return folds.stream().anyMatch(fold -> fold.operation().holdsWindow());
    }

    boolean coversAllHistory(int request) {
        return windows.get(requests.get(request).window()).start() == null;
    }

    /** Whether all history is searched, but only for its last events. */
    boolean seeksLastEvents() {
        List<Operation> unbounded = IntStream.range(0, requests.size())
                .filter(this::coversAllHistory)
                .mapToObj(request -> foldOf(request).operation())
                .toList();
        return !late && !unbounded.isEmpty() && unbounded.stream().allMatch(Operation::isOfLastEvent);
    }

    /** The same folds, each over everything before the time of the row that asks. */
    WindowProgram overAllHistory() {
        List<Request> each = IntStream.range(0, folds.size())
                .mapToObj(fold -> new Request(fold, 0))
                .toList();
        return new WindowProgram(keys, inputs, late, folds, List.of(new Window(null, WindowBound.NOW)), each);
    }
}
