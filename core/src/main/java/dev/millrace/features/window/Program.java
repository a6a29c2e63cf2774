package dev.millrace.features.window;

import static java.util.stream.Collectors.joining;

import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.sql.Column;
import dev.millrace.sql.SqlType;
import dev.millrace.time.Extent;
import dev.millrace.time.Interval;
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
 */
public record Program(
        List<SqlType> keys, List<SqlType> inputs, List<Fold> folds, List<Window> windows, List<Request> requests)
        implements Serializable {
    /** A measure of one of the inputs. */
    record Fold(int input, Measure.Kind kind) implements Serializable {}

    /** A fold over one of the windows. */
    record Request(int fold, int window) implements Serializable {}

    /** Gathers requests, of which equal ones are computed once. */
    public static final class Builder {
        private final List<Measure> measures = new ArrayList<>();
        private final List<Window> windows = new ArrayList<>();
        private final List<Request> requests = new ArrayList<>();

        /** Returns the column of the answers that will hold the result. */
        public Column add(Measure measure, Window window) {
            // Counts of the same values are equal, whatever type the values are cast to.
            Measure shared = measures.stream()
                    .filter(other -> measure.kind() == Measure.Kind.COUNT
                            && other.kind() == Measure.Kind.COUNT
                            && other.input().sql().equals(measure.input().sql()))
                    .findFirst()
                    .orElse(measure);
            int request = number(requests, new Request(number(measures, shared), number(windows, window)));
            return answer(request, measure.kind(), measure.input().type());
        }

        public List<Input> inputs() {
            return measures.stream().map(Measure::input).distinct().toList();
        }

        public Program build(List<SqlType> keys) {
            List<Input> inputs = inputs();
            List<Fold> folds = measures.stream()
                    .map(measure -> new Fold(inputs.indexOf(measure.input()), measure.kind()))
                    .toList();
            return new Program(
                    keys,
                    inputs.stream().map(Input::type).toList(),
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

    private static Column answer(int request, Measure.Kind kind, SqlType input) {
        return new Column("r" + request, kind == Measure.Kind.COUNT ? SqlType.BIGINT : input);
    }

    /** The column of each request's result. */
    List<Column> answers() {
        return IntStream.range(0, requests.size())
                .mapToObj(i -> answer(
                        i,
                        folds.get(requests.get(i).fold()).kind(),
                        typeOf(folds.get(requests.get(i).fold()))))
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
                + IntStream.range(0, inputs.size())
                        .filter(this::needsValues)
                        .map(input -> Wire.of(this, input).words())
                        .sum();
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

    Aggregate aggregate(Fold fold) {
        return fold.kind().aggregate(typeOf(fold));
    }

    /** Whether the values of an input are needed, rather than only which events have one. */
    boolean needsValues(int input) {
        return folds.stream().anyMatch(fold -> fold.input() == input && fold.kind() != Measure.Kind.COUNT);
    }

    /** All that some window reaches from rows with these extents. */
    public List<Interval> reach(List<Extent> asks, ZoneId zone) {
        return Interval.union(asks.stream()
                .filter(extent -> extent.rows() > 0)
                .flatMap(extent -> windows.stream().map(window -> window.reach(extent.span(), zone))));
    }

    public boolean dependsOnOrder() {
        return folds.stream().anyMatch(fold -> fold.kind().dependsOnOrder());
    }

    /** The same folds, each over everything before the time of the row that asks. */
    Program overAllHistory() {
        List<Request> each = IntStream.range(0, folds.size())
                .mapToObj(fold -> new Request(fold, 0))
                .toList();
        return new Program(keys, inputs, folds, List.of(new Window(0, Window.ALL_HISTORY, false, false)), each);
    }
}
