package dev.millrace.internal.report;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A feature or a label of a training set, as the number or the category by which it is compared with others. */
record ProfiledColumn(Column column, Kind kind) {
    private static final int MAX_CATEGORIES = 10;

    enum Kind {
        NUMBER,
        BOOLEAN,
        /** A list, which counts as its length. */
        LENGTH,
        TEXT,
        /** Any other type, of which only the share of nulls is compared. */
        PRESENCE
    }

    /** The values that meet a condition, and none of an earlier bin. */
    record Bin(String name, String condition) {}

    /**
     * How the values are counted and summed.
     *
     * @param number SQL for a finite number less a typical one, so that sums of squares keep their digits far from zero. It is 0
     *     for any category, and null for the values that no correlation counts.
     */
    record Binned(ProfiledColumn source, List<Bin> bins, String number) {
        /** SQL for the index of a row's bin. */
        String bin() {
            List<String> cases =
                    Lists.indexed(bins.size(), i -> " WHEN " + bins.get(i).condition() + " THEN " + i);
            return "CASE" + String.join("", cases) + " END";
        }
    }

    static ProfiledColumn of(Column column) {
        SqlType type = column.type();
        if (type.isNumber() || type.equals(SqlType.BOOLEAN)) {
            return new ProfiledColumn(column, type.isNumber() ? Kind.NUMBER : Kind.BOOLEAN);
        }
        Kind other = type.name().endsWith("]") ? Kind.LENGTH : Kind.PRESENCE;
        return new ProfiledColumn(column, type.isText() ? Kind.TEXT : other);
    }

    boolean isCategorical() {
        return kind == Kind.TEXT || kind == Kind.PRESENCE;
    }

    /** SQL for its value: text if it is categorical, and otherwise a double. */
    String value() {
        return switch (kind) {
            case NUMBER, BOOLEAN -> column.sql() + "::DOUBLE";
            case LENGTH -> "len(" + column.sql() + ")::DOUBLE";
            case TEXT -> column.sql() + "::VARCHAR";
            case PRESENCE -> "CASE WHEN " + column.sql() + " IS NOT NULL THEN '' END";
        };
    }

    /** An aggregate of the {@link #value}s that gives a list: the commonest categories, or the least number and the nine deciles. */
    String landmarks(String values) {
        if (!isCategorical()) {
            return "quantile_disc(%1$s, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) FILTER (WHERE isfinite(%1$s))"
                    .formatted(values);
        }
        String counted =
                "list_transform(map_entries(histogram(" + values + ")), lambda e: {'n': -e.value::BIGINT, 'v': e.key})";
        return "list_transform(list_sort(" + counted + ")[1:" + MAX_CATEGORIES + "], lambda e: e.v)";
    }

    /** @param value the name of the column that holds its {@link #value} */
    Binned binned(String value, List<String> landmarks) {
        List<Bin> bins = switch (kind) {
            case NUMBER, LENGTH -> ranges(value, landmarks);
            case BOOLEAN -> List.of(new Bin("false", value + " = 0"), new Bin("true", value + " = 1"));
            case TEXT ->
                Lists.plus(
                        Lists.map(
                                landmarks,
                                text -> new Bin(
                                        "'" + PreviewRows.shortened(text) + "'", value + " = " + literal(text))),
                        new Bin("other", value + " IS NOT NULL"));
            case PRESENCE -> List.of(new Bin("not null", value + " IS NOT NULL"));
        };
        String median = landmarks.isEmpty() ? "0" : landmarks.get(landmarks.size() / 2);
        String number = isCategorical()
                ? "CASE WHEN " + value + " IS NOT NULL THEN 0::DOUBLE END"
                : "CASE WHEN isfinite(" + value + ") THEN " + value + " - " + real(median) + " END";
        return new Binned(this, Lists.plus(bins, new Bin("null", "true")), number);
    }

    private static List<Bin> ranges(String value, List<String> landmarks) {
        List<Bin> bins = new ArrayList<>();
        List<String> edges = landmarks.stream().skip(1).distinct().toList();
        String last = "";
        for (String edge : edges) {
            boolean isCommon = Collections.frequency(landmarks, edge) > 1;
            if (isCommon) {
                // Otherwise a feature that is mostly one value could fall below that unseen.
                bins.add(new Bin(last + "under " + edge, value + " < " + real(edge)));
            }
            bins.add(new Bin(isCommon ? edge : last + "up to " + edge, value + " <= " + real(edge)));
            last = "over " + edge + ", ";
        }
        String rest = edges.isEmpty() ? "a number" : "over " + edges.get(edges.size() - 1);
        bins.add(new Bin(rest, "NOT isnan(" + value + ")"));
        bins.add(new Bin("NaN", "isnan(" + value + ")"));
        return bins;
    }

    private static String real(String number) {
        return SqlType.DOUBLE.cast(Sql.text(number));
    }

    /** Data may hold a NUL, which the text of a query cannot. */
    private static String literal(String text) {
        return "(" + Sql.text(text).replace("\0", "' || chr(0) || '") + ")";
    }
}
