package dev.millrace.internal.plan;

import dev.millrace.internal.sql.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What is known of which parts may share the values of some columns. It saves a shuffle where rows are grouped already. */
public record Partitioning(List<Division> divisions) {
    public static final Partitioning UNKNOWN = new Partitioning(List.of());

    /**
     * Rows that are equal in these columns, nulls included, lie in parts with the same home.
     *
     * @param homes a number for each part
     */
    public record Division(List<Column> columns, List<Integer> homes) {}

    /** Of parts that share no value of these columns. Nothing is known if the table no longer has one of them. */
    static Partitioning apart(Schema schema, List<Column> keys, int parts) {
        return !keys.isEmpty() && Column.names(schema.columns()).containsAll(Column.names(keys))
                ? new Partitioning(List.of(
                        new Division(keys, IntStream.range(0, parts).boxed().toList())))
                : UNKNOWN;
    }

    /** What still holds after a step that changes some columns. */
    Partitioning keeping(Predicate<String> keepsColumn) {
        return new Partitioning(divisions.stream()
                .filter(division -> Column.names(division.columns()).stream().allMatch(keepsColumn))
                .toList());
    }

    /**
     * After the parts were cut up.
     *
     * @param sources for each new part, the index of the old one
     */
    Partitioning cut(List<Integer> sources) {
        return new Partitioning(divisions.stream()
                .map(division -> new Division(
                        division.columns(),
                        sources.stream().map(division.homes()::get).toList()))
                .toList());
    }

    /** The parts joined so that none shares a value of these keys with another, unless one would pass {@code mostRows}. */
    Optional<List<Part>> separate(List<Part> parts, List<Column> keys, long mostRows) {
        List<Division> useful = divisions.stream()
                .filter(division -> Column.names(keys).containsAll(Column.names(division.columns())))
                .toList();
        Map<List<Integer>, List<Part>> byHome = new LinkedHashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            int part = i;
            byHome.computeIfAbsent(
                            useful.stream()
                                    .map(division -> division.homes().get(part))
                                    .toList(),
                            home -> new ArrayList<>())
                    .add(parts.get(part));
        }
        return useful.isEmpty() || byHome.values().stream().anyMatch(home -> Part.rows(home) > mostRows)
                ? Optional.empty()
                : Optional.of(byHome.values().stream().map(Part::join).toList());
    }
}
