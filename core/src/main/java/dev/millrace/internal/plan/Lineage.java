package dev.millrace.internal.plan;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Column-level lineage: what each column of a table, and its choice of rows, is computed from. Source columns are
 * tagged with marks, and each step passes them on to the columns that it computes from those.
 *
 * @param columns by folded name
 * @param rows the marks of what decides which rows exist. Labels are left out, so that filtering on one exempts no
 *     other column from an audit
 * @param summarised whether a row may stand for many rows of the source
 */
public record Lineage(Map<String, Set<Mark>> columns, Set<Mark> rows, boolean summarised) {
    public static final Lineage NONE = new Lineage(Map.of(), Set.of(), false);

    public sealed interface Mark {}

    /** From a label, which is meant to see the future. */
    public enum Label implements Mark {
        IN_ALL_ROWS,
        /** The other rows have values that must not see it, so an audit still compares the column. */
        IN_SOME_ROWS,
        /** Goes with one of the others. The label was made for another time than the row's, so its lookahead no longer says how far it looks. */
        OF_ANOTHER_TIME
    }

    /** From a table that has no time. */
    public record Untimed(String table) implements Mark {}

    /** From a column that an audit compares. */
    public record Compared(String column) implements Mark {}

    /** From a column of a table's source. Only the search for the columns that a pipeline uses sets this mark. */
    public record Read(String table, String column) implements Mark {}

    /** A mark that passes only to the values that are made of a column, never to what the column groups, matches or filters. */
    public sealed interface OfValue extends Mark {}

    /**
     * From the values of a column as it was read, by its folded name.
     *
     * @param categories for each way in which its rows were divided, such as a pivot, the one part that the values come from
     */
    public record Source(String column, Map<String, String> categories) implements OfValue {
        /** Stands for the source column of a value that only counts rows. No real column has a blank name. */
        public static final Source ROWS = new Source("");

        public Source(String column) {
            this(column, Map.of());
        }

        public boolean countsRows() {
            return column.equals(ROWS.column);
        }

        /** Whether one value of the column may go into both. */
        public boolean overlaps(Source other) {
            return column.equals(other.column)
                    && categories.entrySet().stream()
                            .allMatch(own ->
                                    own.getValue().equals(other.categories.getOrDefault(own.getKey(), own.getValue())));
        }

        private Source within(Map<String, String> more) {
            Map<String, String> all = new HashMap<>(categories);
            all.putAll(more);
            return new Source(column, all);
        }
    }

    /** Says that the column of this folded name has the same instants as the rows' time. */
    public record CopyOfTime(String column) implements OfValue {}

    /**
     * Chosen or multiplied by the outcome of a condition, in SQL.
     *
     * @param isNullTest whether it is an {@code IS NOT NULL}
     * @param drops whether the rows that meet it are those whose values are left out
     */
    public record Condition(String sql, boolean isNullTest, boolean drops) implements OfValue {
        public Condition(String sql) {
            this(sql, false, false);
        }

        public Condition dropping(boolean dropsMatches) {
            return new Condition(sql, isNullTest, dropsMatches);
        }

        /** SQL for the rows whose values are kept. */
        public String kept() {
            return drops ? sql + " is not true" : sql;
        }
    }

    /** Taken from events that were chosen by a feature's {@code window}, {@code lag} or {@code every}, or by a condition on its aggregates. That key is given as it was written. */
    public record Timing(String written) implements OfValue {}

    /** The marks that pass to whatever depends on something, even if it is not made of its values. */
    public static Set<Mark> indirect(Set<Mark> marks) {
        return only(marks, mark -> !(mark instanceof OfValue));
    }

    /** These marks, for values that are taken only from the rows of some {@link Source#categories}. */
    public static Set<Mark> within(Set<Mark> marks, Map<String, String> categories) {
        return marks.stream()
                .map(mark -> mark instanceof Source source ? source.within(categories) : mark)
                .collect(Collectors.toSet());
    }

    /** How a step changes the lineage of its input. */
    public interface Trace {
        Lineage apply(Lineage input, Function<BoundTable, Lineage> tables);
    }

    /** The marks of all these columns. A name that is no column has none. */
    public Set<Mark> of(Collection<String> names) {
        return names.stream()
                .flatMap(name -> columns.getOrDefault(Sql.fold(name), Set.of()).stream())
                .collect(Collectors.toSet());
    }

    public Set<Mark> of(String name) {
        return of(List.of(name));
    }

    /** Whether any of a column's values may be labels, or be computed from them. */
    public boolean hasLabels(String name) {
        return of(name).stream().anyMatch(Label.class::isInstance);
    }

    public boolean hasOnlyLabels(String name) {
        return of(name).contains(Label.IN_ALL_ROWS);
    }

    public boolean copiesTime(String name) {
        return of(name).contains(new CopyOfTime(Sql.fold(name)));
    }

    /** Whether any of these columns has marks of values, which only the lineage for the privacy rules does. */
    public boolean tracesValues(Collection<String> names) {
        return of(names).stream().anyMatch(OfValue.class::isInstance);
    }

    /** The marks of a summary of these rows. One that is made of no column's values counts them. */
    public Set<Mark> summary(Set<Mark> marks) {
        boolean counts = marks.stream().noneMatch(Source.class::isInstance) && tracesValues(columns.keySet());
        return counts ? union(marks, Set.of(Source.ROWS)) : marks;
    }

    /** The marks of a column that has, in some of its rows, the values of each of the columns with these marks. */
    public static Set<Mark> stacking(List<Set<Mark>> stacked) {
        Set<Mark> all = stacked.stream().flatMap(Set::stream).collect(Collectors.toSet());
        boolean isMixed = all.contains(Label.IN_ALL_ROWS)
                && !stacked.stream().allMatch(marks -> marks.contains(Label.IN_ALL_ROWS));
        return isMixed ? union(only(all, mark -> mark != Label.IN_ALL_ROWS), Set.of(Label.IN_SOME_ROWS)) : all;
    }

    /** The marks of a value that is taken from these columns of any number of rows. */
    public Set<Mark> across(Collection<String> names) {
        return union(of(names), rows);
    }

    /**
     * The marks of a value that may depend on anything in this table. The label mark is left out, as it would exempt
     * the value from an audit.
     */
    public Set<Mark> anything() {
        return withoutLabels(across(columns.keySet()));
    }

    /** As {@link #anything}, for a step that is known to read only these columns. */
    public Set<Mark> anythingReading(Collection<String> names) {
        Set<Mark> needed = across(names);
        return only(anything(), mark -> !(mark instanceof Read) || needed.contains(mark));
    }

    /** With a column added or replaced. */
    public Lineage with(String name, Set<Mark> marks) {
        Map<String, Set<Mark>> changed = new HashMap<>(columns);
        changed.put(Sql.fold(name), marks);
        return new Lineage(changed, rows, summarised);
    }

    /** After rows were kept, dropped or made by values with these marks. */
    public Lineage chosenBy(Set<Mark> marks) {
        return new Lineage(columns, union(rows, indirect(withoutLabels(marks))), summarised);
    }

    /** After a step whose result depends on values with these marks in a way that no audit follows, such as its order. */
    public Lineage using(Set<Mark> marks) {
        return chosenBy(reads(marks));
    }

    /** With a label column added. Of the marks of its inputs, it keeps only the {@link Read} ones. */
    public Lineage withLabel(String name, Set<Mark> inputs) {
        return with(name, union(Set.of(Label.IN_ALL_ROWS), reads(inputs)));
    }

    /** After the rows were given other times. */
    public Lineage retimed() {
        Map<String, Set<Mark>> changed = new HashMap<>(columns);
        changed.replaceAll((name, marks) -> hasLabels(name) ? union(marks, Set.of(Label.OF_ANOTHER_TIME)) : marks);
        changed.replaceAll((name, marks) -> only(marks, mark -> !(mark instanceof CopyOfTime)));
        return new Lineage(changed, rows, summarised);
    }

    public Lineage afterSummary() {
        return new Lineage(columns, rows, true);
    }

    /** After a step that leaves these columns: those of a known name are as they were, and new ones have {@code marks}. */
    public Lineage leaving(List<Column> left, Set<Mark> marks) {
        Map<String, Set<Mark>> kept = new HashMap<>();
        left.stream()
                .map(column -> Sql.fold(column.name()))
                .forEach(name -> kept.put(name, columns.getOrDefault(name, marks)));
        return new Lineage(kept, rows, summarised);
    }

    public static Set<Mark> union(Set<Mark> some, Set<Mark> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }

    private static Set<Mark> reads(Set<Mark> marks) {
        return only(marks, Read.class::isInstance);
    }

    private static Set<Mark> withoutLabels(Set<Mark> marks) {
        return only(marks, mark -> !(mark instanceof Label));
    }

    public static Set<Mark> only(Set<Mark> marks, Predicate<Mark> isKept) {
        return marks.stream().filter(isKept).collect(Collectors.toSet());
    }
}
