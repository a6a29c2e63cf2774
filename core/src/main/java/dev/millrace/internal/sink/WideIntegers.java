package dev.millrace.internal.sink;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Columns of 128-bit integers, which is what DuckDB makes of every sum of integers. Parquet has no such type, and most
 * readers are awkward with the decimal that could stand for it, so they are written in 64 bits.
 */
final class WideIntegers {
    private WideIntegers() {}

    static boolean areIn(Column column) {
        return !column.type().narrowed().equals(column.type());
    }

    static UnwritableValues unwritable(Column column) {
        String stored = column.type().stored().name();
        String remedyType = column.type().isNested() ? stored : stored.toLowerCase(Locale.ROOT);
        return new UnwritableValues(
                overflows(column),
                "it does not fit the 64 bits of an integer in Parquet",
                "Cast it with mutate, as in " + UnwritableValues.nameOf(column) + "::" + remedyType + ".");
    }

    /** The columns, among those given, that have a value of over 64 bits. */
    static List<Column> overflowing(List<Column> columns, List<Part> parts, PlanningContext planning) {
        if (columns.isEmpty()) {
            return columns;
        }
        List<String> tests = Lists.map(columns, column -> "count(*) FILTER (" + overflows(column) + ")");
        List<RunSmallQuery.Result> counts = planning.run(
                "measure integers",
                parts,
                part -> new RunSmallQuery(part.query().select(tests), part.rows()));
        return IntStream.range(0, columns.size())
                .filter(i -> counts.stream().anyMatch(part -> part.rows().get(0).integer(i) > 0))
                .mapToObj(columns::get)
                .toList();
    }

    /** In a list or a struct, try_cast makes a null of only the value that does not fit. */
    private static String overflows(Column column) {
        SqlType type = column.type();
        return type.cast("try_cast(" + column.sql() + " AS " + type.narrowed().name() + ")") + " IS DISTINCT FROM "
                + column.sql();
    }
}
