package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The order of a table's rows. It is kept in hidden columns, and costs a sort only where it matters.
 *
 * @param arranged the keys that the rows were arranged by, which come first
 * @param latest how many of those, from the first, are the keys of the last step that arranged them
 * @param ties hidden columns that come next, ascending: a row's file and number, say, or the groups of a summary. Where no step
 *     {@linkplain #isUsed uses} them, all but an {@link #origin} may be null
 * @param isKnown whether the user expects this order. Any other only breaks ties, so functions such as {@code lag} need an OVER
 */
public record RowOrder(List<SortKey> arranged, int latest, List<Column> ties, Identity identity, boolean isKnown) {
    /** What the hidden columns say of a row, from the least to the most. */
    public enum Identity {
        /** Two rows may agree in them all, and then go by their values. */
        NONE,
        /** No two rows agree in them all. */
        POSITION,
        /** Nor do they here, and each row has the file and the number of the row that it came from. */
        ORIGIN;

        Identity atMost(Identity other) {
            return compareTo(other) < 0 ? this : other;
        }
    }

    static final List<Column> FILE_AND_ROW = List.of(ExpressionProbe.FILE, ExpressionProbe.ROW);

    public static final RowOrder SOURCE = new RowOrder(List.of(), 0, FILE_AND_ROW, Identity.ORIGIN, true);
    public static final RowOrder BY_VALUE = new RowOrder(List.of(), 0, List.of(), Identity.NONE, false);

    static final String TIE = Sql.RESERVED + "place_";

    /** Rows that agree in this many bytes of their sort keys are told apart by a hash, so that copies of them stay short. */
    private static final int PREFIX_BYTES = 128;

    /** The order after a step, with SQL for those of its hidden columns that the step must compute. */
    public record Changed(RowOrder order, Map<Column, String> computed) {
        /** An order whose hidden columns the rows have already. */
        public static Changed none(RowOrder order) {
            return new Changed(order, Map.of());
        }

        /** The same, with one more value to order the rows that tie so far, such as the copies of one row. */
        public Changed then(SqlType type, String sql) {
            RowOrder longer = order.then(type);
            Map<Column, String> more = new HashMap<>(computed);
            more.put(longer.lastTie(), sql);
            return new Changed(longer, more);
        }

        /** The step that gives some rows this order. */
        public RowWiseStep of(Schema rows) {
            Schema output = rows.withOrder(order);
            SelectList items = SelectList.of(output.physicalColumns(), computed);
            return new RowWiseStep(output, query -> query.project(items));
        }
    }

    /** The order of rows that differ in some columns, such as the groups of a summary. It outlasts any change to those. */
    public static Changed byCopiesOf(List<Column> keys) {
        Changed order = Changed.none(new RowOrder(List.of(), 0, List.of(), Identity.POSITION, true));
        for (Column key : keys) {
            order = order.then(key.type(), key.sql());
        }
        // With no keys there is one row, but a sort needs a key.
        return keys.isEmpty() ? order.then(SqlType.BOOLEAN, "true") : order;
    }

    /** The order of a table in hidden columns alone, so that it outlasts the values that it goes by. */
    public static Changed apartFromValues(Schema input) {
        Changed same = Changed.none(input.order());
        if (input.order().identity != Identity.NONE || !input.order().ties.isEmpty()) {
            return same;
        }
        String values = SortKey.bytes(Lists.map(input.columns(), SortKey::ascending));
        return same.then(SqlType.BLOB, values + "[1:" + PREFIX_BYTES + "]")
                .then(SqlType.BIGINT, SqlType.BIGINT.cast("hash(" + values + ") >> 1"));
    }

    /** This order with one more hidden column, which is then the {@link #lastTie}. */
    public RowOrder then(SqlType type) {
        return withTies(Lists.plus(ties, new Column(TIE + ties.size(), type)), identity);
    }

    public Column lastTie() {
        return ties.get(ties.size() - 1);
    }

    /** An order with one hidden column, for the bytes of a table's {@link Schema#sortKeys}. It is arranged if this is. */
    public RowOrder asOneKey() {
        List<SortKey> key = List.of(SortKey.ascending(new Column(Sql.RESERVED + "arranged", SqlType.BLOB)));
        return arranged.isEmpty()
                ? withTies(List.of(), Identity.POSITION).then(SqlType.BLOB)
                : new RowOrder(key, 0, List.of(), Identity.POSITION, isKnown);
    }

    /** After an {@code arrange}, whose ties stay in this order. */
    public RowOrder rearranged(List<SortKey> keys) {
        return new RowOrder(Lists.concat(keys, arranged), keys.size(), ties, identity, true);
    }

    /** By keys of Millrace's own, in place of the user's. */
    public RowOrder arrangedBy(List<SortKey> keys) {
        return new RowOrder(List.copyOf(keys), 0, ties, identity, false);
    }

    /** The keys of the last {@code arrange}, if any. */
    public List<SortKey> latestKeys() {
        return arranged.subList(0, latest);
    }

    /** For rows that are made with those of another order, or with no file: the hidden columns say no more than this. */
    public RowOrder identifyingAtMost(Identity most) {
        return withTies(ties, identity.atMost(most));
    }

    /** What is left where the order cannot be kept, or nothing uses it: the keys of {@code arrange}, and then the values. */
    public RowOrder lost() {
        return new RowOrder(arranged, latest, List.of(), Identity.NONE, false);
    }

    RowOrder withTies(List<Column> others, Identity said) {
        return new RowOrder(arranged, latest, others, said, isKnown);
    }

    /** Whether a name is that of one of the {@link #ties} of any order. */
    public static boolean isTie(String name) {
        return name.startsWith(TIE) || Column.find(FILE_AND_ROW, name).isPresent();
    }

    /** Whether the {@link #ties} are used, given which columns are. They are used all together or not at all. */
    public boolean isUsed(Predicate<String> isColumnUsed) {
        return Column.names(ties).stream().anyMatch(isColumnUsed);
    }

    public boolean hasOrigin() {
        return identity == Identity.ORIGIN;
    }

    /** The columns that say where a row came from, if every row has them. */
    public List<Column> origin() {
        return hasOrigin() ? FILE_AND_ROW : List.of();
    }

    /** Whether no two rows have the same {@link #origin}, and all come from one table. */
    public boolean isOfOneSource() {
        return hasOrigin() && ties.equals(FILE_AND_ROW);
    }

    /** The keys that come before a row's number. Live events have no lasting number, so from there on they go as they arrive. */
    public static List<SortKey> beforeRowNumber(List<SortKey> keys) {
        return keys.stream()
                .takeWhile(key -> !key.column().equals(ExpressionProbe.ROW))
                .toList();
    }

    /** The sort keys that are hidden columns. */
    public List<SortKey> keys() {
        return Lists.concat(arranged, Lists.map(ties, SortKey::ascending));
    }

    public List<Column> hidden() {
        return Lists.map(keys(), SortKey::column);
    }
}
