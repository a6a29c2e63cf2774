package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.kernels.polygon.Winding;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which files and summaries a table's rows come from. A label compares the provenance of its rows with that of its
 * events, to keep each row out of its own label.
 *
 * @param periods the earlier steps after which a row's time stands for a whole period, such as a daily summary
 * @param ofColumns by folded name, the further provenance of a column, which applies to the rows if it is used as their time
 */
public record RowProvenance(Set<Source> sources, Set<Period> periods, Map<String, RowProvenance> ofColumns) {
    static final RowProvenance UNKNOWN = new RowProvenance(Set.of(), Set.of(), Map.of());

    /**
     * A file, or a token for anything else that makes rows.
     *
     * @param time the file's column that its table has as {@code time}
     * @param windsClockwise whether its format prescribes that the outer rings of polygons wind clockwise
     */
    public record Source(Object identity, Optional<Column> time, boolean windsClockwise) {
        /** Two dates or two timestamps, such as when an order was placed and when it was shipped, are two kinds of event. */
        private boolean hasEventsOf(Source sameFile) {
            return time.isEmpty()
                    || sameFile.time.isEmpty()
                    || time.get().isNamed(sameFile.time.get().name())
                    || time.get().type().isTimestamp()
                            != sameFile.time.get().type().isTimestamp();
        }
    }

    /**
     * A summary, a rounding down of times, or bars.
     *
     * @param step a token that only steps with the same periods have
     * @param exceedsDay whether it is known to be longer than a day
     * @param endsAtItsTime whether a row holds no event from after its time, as a bar does not
     */
    public record Period(Object step, boolean exceedsDay, boolean endsAtItsTime) {}

    /** Rows that share no events with any that exist so far. */
    public static RowProvenance fresh() {
        return new RowProvenance(Set.of(new Source(new Object(), Optional.empty(), false)), Set.of(), Map.of());
    }

    public static RowProvenance ofFiles(List<Path> files, Optional<Column> time, boolean windsClockwise) {
        return new RowProvenance(
                files.stream()
                        .map(file -> new Source(file, time, windsClockwise))
                        .collect(Collectors.toSet()),
                Set.of(),
                Map.of());
    }

    /** The provenance that one more summary or rounding adds. */
    public static RowProvenance ofPeriod(boolean exceedsDay) {
        return new RowProvenance(Set.of(), Set.of(new Period(new Object(), exceedsDay, false)), Map.of());
    }

    /**
     * The provenance of bars that are made of these rows. Equal definitions stand for the same bars.
     *
     * @param summaries the columns that depend on more of a bar than its closing event
     */
    public RowProvenance inBars(Object definition, List<String> summaries) {
        RowProvenance bars = new RowProvenance(Set.of(), Set.of(new Period(definition, false, true)), Map.of());
        RowProvenance all = plus(bars);
        for (String summary : summaries) {
            all = all.plus(summary, bars);
        }
        return all;
    }

    /** Outer rings are clockwise in a shapefile, and counterclockwise in GeoJSON, GeoParquet and WKB. */
    public Winding prescribedWinding() {
        return sources.stream().anyMatch(Source::windsClockwise) ? Winding.CLOCKWISE : Winding.COUNTERCLOCKWISE;
    }

    RowProvenance plus(RowProvenance other) {
        Map<String, RowProvenance> columns = new HashMap<>(ofColumns);
        other.ofColumns.forEach((name, own) -> columns.merge(name, own, RowProvenance::plus));
        return new RowProvenance(union(sources, other.sources), union(periods, other.periods), columns);
    }

    /** The same, with further provenance that applies if a column is used as the time. */
    public RowProvenance plus(String column, RowProvenance more) {
        return plus(new RowProvenance(Set.of(), Set.of(), Map.of(Sql.fold(column), more)));
    }

    /** The provenance of the rows if a column is used as their time. */
    public RowProvenance timedBy(String column) {
        return new RowProvenance(sources, periods, Map.of()).plus(ofColumns.getOrDefault(Sql.fold(column), UNKNOWN));
    }

    /** The schema after a step, in which each column inherits the provenance of the columns that it was computed from. */
    public static Schema follow(Schema input, BoundStep step) {
        Map<String, RowProvenance> before = input.provenance().ofColumns;
        Schema output = step.schema();
        RowProvenance after = output.provenance();
        if (before.isEmpty() || after.ofColumns.isEmpty()) {
            return output;
        }
        Map<String, Set<Lineage.Mark>> marks = new HashMap<>();
        Column.names(input.columns()).stream()
                .map(Sql::fold)
                .forEach(name ->
                        marks.put(name, before.containsKey(name) ? Set.of(new Lineage.Compared(name)) : Set.of()));
        Lineage traced = step.trace(new Lineage(marks, Set.of(), false), other -> Lineage.NONE);
        Map<String, RowProvenance> columns = new HashMap<>(after.ofColumns);
        columns.entrySet().removeIf(own -> own.getValue().equals(before.get(own.getKey())));
        for (String name : Column.names(output.columns())) {
            for (Lineage.Mark mark : traced.of(name)) {
                if (mark instanceof Lineage.Compared source) {
                    columns.merge(Sql.fold(name), requireNonNull(before.get(source.column())), RowProvenance::plus);
                }
            }
        }
        RowProvenance followed = new RowProvenance(after.sources, after.periods, columns);
        Set<Period> choosing = Lists.ofType(List.copyOf(traced.rows()), Lineage.Compared.class).stream()
                .flatMap(source -> requireNonNull(before.get(source.column())).periods.stream())
                .filter(period -> period.endsAtItsTime() && after.periods.contains(period))
                .collect(Collectors.toSet());
        Optional<String> time = output.roles().time().map(name -> name.value());
        // Where bars are chosen by a summary, even the fact that there is one at some time tells of it.
        return output.withProvenance(
                choosing.isEmpty() || time.isEmpty()
                        ? followed
                        : followed.plus(time.get(), new RowProvenance(Set.of(), choosing, Map.of())));
    }

    public boolean sharesEventsWith(RowProvenance other) {
        Map<Object, List<Source>> byIdentity = sources.stream().collect(Collectors.groupingBy(Source::identity));
        return other.sources.stream()
                .anyMatch(theirs -> byIdentity.getOrDefault(theirs.identity(), List.of()).stream()
                        .anyMatch(theirs::hasEventsOf));
    }

    /** The periods, other than bars, that these rows went through and the others did not. */
    public List<Period> periodsBeyond(RowProvenance other) {
        return Lists.filter(periods, period -> !period.endsAtItsTime() && !other.periods.contains(period));
    }

    /** Whether a column summarises bars that may hold events of the other rows, and close after them. */
    public boolean summarisesBarsOf(RowProvenance other, String column) {
        return sharesEventsWith(other)
                && ofColumns.getOrDefault(Sql.fold(column), UNKNOWN).periods.stream()
                        .anyMatch(period -> period.endsAtItsTime() && !other.periods.contains(period));
    }

    private static <T> Set<T> union(Set<T> some, Set<T> others) {
        return others.isEmpty()
                ? some
                : Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }
}
