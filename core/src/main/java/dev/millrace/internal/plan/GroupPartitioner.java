package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Partitions a table so that each group lies within one task, for steps that hold a group in the heap.
 *
 * <p>Rows are hashed into many more buckets than tasks. Neighbouring buckets then fill a task, so a large group gets
 * one to itself. The heaviest tasks start first, so the small ones fill the gaps at the end.
 */
public final class GroupPartitioner {
    /** Counts the groups of a part from 1. */
    public static final Column NUMBER = new Column(Sql.RESERVED + "group", SqlType.BIGINT);

    /** Work on groups costs far more for each row than a scan, so even one block of rows is shared out. */
    private static final int MIN_TASKS = 16;

    private static final long MIN_TASK_ROWS = 20_000;

    private final PlanningContext planning;
    private final PlannedTable table;
    private final List<Column> groups;

    /** The rows of the largest group that the heap holds. */
    private final long maxRows;

    /** The size of its tasks allows for {@code heapColumns} columns in the heap. */
    public GroupPartitioner(PlanningContext planning, PlannedTable table, List<Column> groups, int heapColumns) {
        this.planning = planning;
        this.table = table;
        this.groups = groups;
        this.maxRows = planning.taskSize().heapBytes() / heapBytes(1, heapColumns);
    }

    /**
     * Parts that each hold whole groups, sorted by group and then in the table's order. With no groups, there is one part.
     *
     * @param needed the columns to keep, besides those of the groups and of the order, and {@link #NUMBER}
     * @param passedThrough more columns to keep, which never enter the heap
     */
    public static List<Part> gather(
            PlanningContext planning, PlannedTable input, List<Column> needed, List<Column> passedThrough) {
        Schema schema = input.schema();
        List<Column> groups = schema.groupColumns();
        List<Column> ofOrder = Lists.map(schema.sortKeys(), SortKey::column);
        List<Column> kept = Lists.union(groups, needed, passedThrough, ofOrder);
        PlannedTable narrow = RowWiseStep.keeping(Schema.of(kept)).plan(input);
        List<Part> parts = new GroupPartitioner(planning, narrow, groups, needed.size()).distribute();

        String byGroup = groups.isEmpty() ? "" : Column.list(groups) + ", ";
        String number = groups.isEmpty() ? Sql.bigint(1) : "dense_rank() OVER (ORDER BY " + Column.list(groups) + ")";
        String order = byGroup + SortKey.list(schema.sortKeys());
        return Part.mapAll(parts, rows -> rows.select("*, " + NUMBER.as(number)).orderBy(order));
    }

    /** Parts that each hold whole groups, in no order. */
    private List<Part> distribute() {
        List<Part> parts = withoutShuffle().orElseGet(() -> Shuffle.intoTasks(planning, table, groups, taskRows()));
        refuseTooLarge(parts, "count(*)");
        return parts;
    }

    /** The rows that a task aims for. */
    public long taskRows() {
        return Math.min(Math.min(planning.blockRows(), maxRows / 2), Math.max(MIN_TASK_ROWS, table.rows() / MIN_TASKS));
    }

    /** Parts that each hold whole groups, if no row need move for that. */
    public Optional<List<Part>> withoutShuffle() {
        return groups.isEmpty() || table.rows() <= taskRows()
                ? Optional.of(List.of(Part.join(table.parts())))
                : table.regroupedBy(groups, taskRows()).map(PlannedTable::parts);
    }

    /** About how much heap some rows take as arrays, with room to grow and to work on them. */
    public static long heapBytes(long rows, int columns) {
        return rows * 24 * (columns + 1);
    }

    /** SQL for text that names a row's group, such as {@code the group where shop = 'a'}. */
    public static String describe(List<Column> groups) {
        return groups.isEmpty()
                ? "'the whole table'"
                : "'the group where ' || " + ExpressionProbe.describeValues(groups);
    }

    /**
     * Fails if the heap cannot hold one of the groups of some parts.
     *
     * @param size an aggregate that gives the rows of a group
     */
    public void refuseTooLarge(List<Part> parts, String size) {
        String template = "SELECT {}, {} FROM ({}) GROUP BY ({}) ORDER BY 1 DESC, 2 LIMIT 1";
        UnaryOperator<Query> largestGroup =
                rows -> Query.of(template, size, describe(groups), rows, Column.list(groups));
        List<Part> large = Lists.filter(parts, part -> part.rows() > maxRows);
        for (TextRow largest : planning.queryEach("find the largest group", large, largestGroup)
                .toList()) {
            if (largest.integer(0) > maxRows) {
                throw planning.failure(String.format(
                        Locale.ROOT,
                        "%s has %,d rows, but memory holds a group of %,d at most. Raise --memory, or make smaller groups with 'group_by' or 'filter'.",
                        largest.text(1),
                        largest.integer(0),
                        maxRows));
            }
        }
    }
}
