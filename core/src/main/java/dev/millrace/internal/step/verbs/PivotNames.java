package dev.millrace.internal.step.verbs;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlError;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The names that the rows of a {@code pivot_wider} give to its columns: the values of some columns as text, joined by
 * underscores, with {@code NA} for null.
 *
 * @param from the columns of {@code names_from}
 */
record PivotNames(List<Column> from, SourceLocation place) {
    static final int MAX_COLUMNS = 4096;

    private static final String NULL = "NA";

    /** Names whose first rows agree in this many hexadecimal digits of their sort keys go by their values. */
    private static final int POSITION_DIGITS = 512;

    /** SQL for the name that a row gives. */
    String sql() {
        return Lists.join(from, " || '_' || ", PivotNames::text);
    }

    /** A condition, as a user would write it, for the rows that give a name. */
    String condition(String name) {
        return (from.size() == 1 && !name.equals(NULL) ? from.get(0).name() : sql()) + " = " + Sql.text(name);
    }

    private static String text(Column column) {
        return "coalesce(" + SqlType.TEXT.cast(column.groupValue()) + ", " + Sql.text(NULL) + ")";
    }

    /** SQL for the index of a row's name among some, or their number if it is not there. An enum finds it by its hash. */
    String indexIn(List<String> names) {
        return names.isEmpty()
                ? "0"
                : "coalesce(enum_code(TRY_CAST(" + sql() + " AS ENUM(" + Lists.join(names, ", ", Sql::text)
                        + ")))::INTEGER, " + names.size() + ")";
    }

    /** The names that rows would give to the listed values, so that {@code 1} also stands for the double {@code 1.0}. */
    List<String> ofListed(List<SourceText> listed, BindingScope scope) {
        Map<String, SourceText> seen = new HashMap<>();
        return scope.mistakes().requireEach(listed, value -> {
            String name = from.size() > 1 || value.value().equals(NULL) ? value.value() : canonical(value, scope);
            SourceText same = seen.putIfAbsent(name, value);
            if (same != null) {
                throw value.mistake("'" + value + "' and '" + same + "' are the same value. Remove one.");
            }
            return name;
        });
    }

    private String canonical(SourceText value, BindingScope scope) {
        Column column = from.get(0);
        return scope.expressions()
                .canonical(value, column.type())
                .orElseThrow(() -> value.mistake("no row can have the value '" + value + "', as " + column.described()
                        + ". Correct the value, or for null write " + NULL + "."));
    }

    /** Fails if different values give one of these names. That takes several columns, or a null beside its name as text. */
    void checkUnambiguous(PlanningContext planning, PlannedTable rows, List<String> names) {
        if (from.size() > 1 || names.contains(NULL)) {
            find(planning, rows.where(indexIn(names) + " < " + names.size()), MAX_COLUMNS);
        }
    }

    /** The names in the order in which they first appear. It fails if there are too many, or two values give the same. */
    List<String> find(PlanningContext planning, PlannedTable rows, int limit) {
        String tooMany = String.format(
                Locale.ROOT,
                "%s would make more than %,d columns. List those to keep in 'names', or make fewer values with 'mutate' or 'filter'",
                described(),
                MAX_COLUMNS);
        List<Part> batches = PartBatches.of(rows.parts(), 2 * planning.blockRows());
        List<TextRow> found = planning.queryEach(
                        "find the names", batches, query -> firstRows(query, rows.schema(), limit, tooMany))
                .sorted(Comparator.comparing((TextRow row) -> row.text(3)).thenComparing(row -> row.text(1)))
                .toList();
        Map<String, TextRow> byName = new LinkedHashMap<>();
        for (TextRow row : found) {
            TextRow first = byName.computeIfAbsent(row.text(0), name -> row);
            if (!first.text(1).equals(row.text(1))) {
                throw failure("the rows where " + first.text(2) + " and those where " + row.text(2)
                        + " would share the column '" + row.text(0) + "'. Change one of the values with 'mutate'.");
            }
        }
        if (byName.size() > limit) {
            throw failure(tooMany + ".");
        }
        return List.copyOf(byName.keySet());
    }

    /**
     * For each value: its name, a text that no other value has, the value in words, and where it first appears. With too many
     * values the query fails, which stops the other batches too.
     */
    private Query firstRows(Query rows, Schema schema, int limit, String tooMany) {
        String identity = "hex(" + SortKey.bytes(Lists.map(from, SortKey::ascending)) + ")";
        String words = Lists.join(
                from, " || ', ' || ", column -> ExpressionProbe.describeValue(column.name(), column.groupValue()));
        return Query.of(
                "SELECT {}, {}, {}, left(hex(min({})), {}) FROM ({}) GROUP BY {}"
                        + " QUALIFY CASE WHEN count(*) OVER () <= {} THEN true ELSE {} END ORDER BY 4, 2",
                sql(),
                identity,
                words,
                SortKey.bytes(schema.sortKeys()),
                POSITION_DIGITS,
                rows,
                Column.list(from),
                limit,
                SqlError.sql(Sql.text(tooMany)));
    }

    /** Such as {@code 'origin'}, or {@code 'origin', 'month'}. */
    String described() {
        return Lists.join(from, ", ", column -> "'" + column.name() + "'");
    }

    MillraceException failure(String message) {
        return MillraceException.failure(place, Words.printable(message));
    }
}
