package dev.millrace.internal.udf;

import dev.millrace.internal.duckdb.ArrayColumn;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Moves lanes from and to DuckDB. On both ways, the lane at index i is the column {@code v}i. */
public final class Lanes {
    private Lanes() {}

    public static String name(int index) {
        return "v" + index;
    }

    /**
     * Loads each chunk of a query over the one before, and tells {@code loaded} how many rows it has.
     *
     * @param items the SQL that gives each lane its values
     */
    public static void forEachChunk(
            TaskContext context, Query rows, List<String> items, List<Lane> lanes, IntConsumer loaded) {
        pull(context, rows, items, lanes, chunk -> {
            load(chunk, lanes, 0);
            loaded.accept(chunk.rows());
        });
    }

    /** Loads all the rows of a query, and returns their number. */
    public static int loadAll(TaskContext context, Query rows, List<String> items, List<Lane> lanes) {
        AtomicInteger count = new AtomicInteger();
        pull(context, rows, items, lanes, chunk -> load(chunk, lanes, count.getAndAdd(chunk.rows())));
        return count.get();
    }

    /** Writes a block, with the SQL of {@code values} for its {@code columns}. */
    public static WrittenFile write(
            TaskContext context, List<Lane> lanes, int rows, List<Column> columns, List<String> values) {
        List<String> items = IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).as(values.get(i)))
                .toList();
        return write(context, lanes, rows, columns, query -> query.select(items));
    }

    /** Writes a block, with the query that {@code finish} makes of the lanes. */
    public static WrittenFile write(
            TaskContext context, List<Lane> lanes, int rows, List<Column> columns, UnaryOperator<Query> finish) {
        List<ArrayColumn> arrays = IntStream.range(0, lanes.size())
                .mapToObj(i -> lanes.get(i).offered(name(i), rows))
                .toList();
        return Blocks.write(context, arrays, rows, columns, finish);
    }

    private static void pull(
            TaskContext context, Query rows, List<String> items, List<Lane> lanes, Consumer<DataChunk> sink) {
        List<Column> columns = new ArrayList<>();
        List<String> named = new ArrayList<>();
        for (int i = 0; i < lanes.size(); i++) {
            columns.add(new Column(name(i), lanes.get(i).field().wire()));
            named.add(columns.get(i).as(items.get(i)));
        }
        if (lanes.isEmpty()) {
            // A query must give some column, even to a class that reads none.
            columns.add(new Column(name(0), SqlType.BIGINT));
            named.add(columns.get(0).as(Sql.bigint(0)));
        }
        context.pull(rows.select(named), columns, sink);
    }

    private static void load(DataChunk chunk, List<Lane> lanes, int first) {
        for (int i = 0; i < lanes.size(); i++) {
            lanes.get(i).load(chunk, i, first);
        }
    }
}
