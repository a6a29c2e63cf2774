package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The order of one table's rows followed by another's. They go by a number for their table, and then by their own keys. The tables
 * share their hidden columns, so a chain of unions needs no more than one does: the file and the row, and the bytes of any keys
 * before those, and of any after. If either table has no known order, neither has the union.
 */
public record UnionOrder(RowOrder order, Side first, Side second) {
    /** It is 0 for the last table, and less for each one before. */
    private static final Column TABLE = new Column(RowOrder.TIE + "of_table", SqlType.BIGINT);

    /** How the rows of one table get the hidden columns: by some select items, once they are prepared. */
    public record Side(UnaryOperator<Query> prepare, List<String> items) {
        private static Side of(Schema rows, RowOrder union, Map<Column, String> computed) {
            RowOrder.Changed own = RowOrder.apartFromValues(rows);
            return new Side(
                    union.isKnown() && !own.computed().isEmpty() ? own.of(rows).wrap() : UnaryOperator.identity(),
                    Lists.map(union.hidden(), column -> column.as(computed.getOrDefault(column, column.sql()))));
        }
    }

    public static UnionOrder of(Schema firstRows, Schema secondRows) {
        RowOrder first = RowOrder.apartFromValues(firstRows).order();
        RowOrder second = RowOrder.apartFromValues(secondRows).order();
        // The keys of the first table's 'arrange' stay first, and nulls put the other's rows after its own.
        Map<Column, String> ofSecond = new HashMap<>();
        first.arranged()
                .forEach(key -> ofSecond.put(key.column(), key.column().type().cast("NULL")));
        Map<Column, String> ofFirst = new HashMap<>();
        if (!first.isKnown() || !second.isKnown()) {
            RowOrder lost = first.lost();
            return new UnionOrder(lost, Side.of(firstRows, lost, ofFirst), Side.of(secondRows, lost, ofSecond));
        }

        // A row that a full join has added to a union has no number, and follows those that have one.
        String earlier = first.ties().contains(TABLE) ? "coalesce(" + TABLE.sql() + " - 2, -1)" : "-1";
        List<Column> ties = new ArrayList<>(List.of(TABLE));
        ofFirst.put(TABLE, TABLE.type().cast(earlier));
        ofSecond.put(TABLE, TABLE.type().cast("0"));
        Keys own = Keys.of(Lists.map(Lists.filter(first.ties(), tie -> !tie.equals(TABLE)), SortKey::ascending));
        Keys others = Keys.of(second.keys());

        addBytes(ties, own.before(), ofFirst, others.before(), ofSecond);
        if (own.hasFile() || others.hasFile()) {
            ties.addAll(RowOrder.FILE_AND_ROW);
            ofFirst.putAll(own.missing());
            ofSecond.putAll(others.missing());
        }
        addBytes(ties, own.after(), ofFirst, others.after(), ofSecond);
        RowOrder both = first.withTies(List.copyOf(ties), first.identity().atMost(second.identity()));
        return new UnionOrder(both, Side.of(firstRows, both, ofFirst), Side.of(secondRows, both, ofSecond));
    }

    /** A table's keys, on each side of its file and row. */
    private record Keys(List<SortKey> before, boolean hasFile, List<SortKey> after) {
        static Keys of(List<SortKey> all) {
            int file = all.indexOf(SortKey.ascending(ExpressionProbe.FILE));
            return file < 0
                    ? new Keys(all, false, List.of())
                    : new Keys(all.subList(0, file), true, all.subList(file + 2, all.size()));
        }

        Map<Column, String> missing() {
            Map<Column, String> nulls = new HashMap<>();
            RowOrder.FILE_AND_ROW.forEach(
                    column -> nulls.put(column, column.type().cast("NULL")));
            return hasFile ? Map.of() : nulls;
        }
    }

    private static void addBytes(
            List<Column> ties,
            List<SortKey> own,
            Map<Column, String> ofFirst,
            List<SortKey> others,
            Map<Column, String> ofSecond) {
        if (!own.isEmpty() || !others.isEmpty()) {
            Column column = new Column(RowOrder.TIE + ties.size(), SqlType.BLOB);
            ties.add(column);
            ofFirst.put(column, bytes(own));
            ofSecond.put(column, bytes(others));
        }
    }

    /** Bytes are not encoded again, which would lengthen them with each union of a chain. */
    private static String bytes(List<SortKey> keys) {
        if (keys.isEmpty()) {
            return SqlType.BLOB.cast("NULL");
        }
        Column first = keys.get(0).column();
        boolean areBytes = first.type().equals(SqlType.BLOB) && keys.equals(List.of(SortKey.ascending(first)));
        return areBytes ? first.sql() : SortKey.bytes(keys);
    }
}
