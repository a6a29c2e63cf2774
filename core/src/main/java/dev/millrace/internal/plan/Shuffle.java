package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/** Moves rows between tasks. Each task writes one block ordered by shard, of which each reader takes a range of rows. */
public final class Shuffle {
    private static final int MAX_SHARDS = 1 << 12;
    private static final Column SHARD = new Column(Sql.RESERVED + "shard", SqlType.INTEGER);

    private Shuffle() {}

    /** @param shardRows the rows of each shard that has any, in the order of the file */
    record Shuffled(DataFile file, Map<Integer, Long> shardRows) implements Serializable {
        /** The same file, with runs of neighbouring shards as one. */
        Shuffled merging(IntUnaryOperator run) {
            Map<Integer, Long> merged = new TreeMap<>();
            shardRows.forEach((shard, rows) -> merged.merge(run.applyAsInt(shard), rows, Long::sum));
            return new Shuffled(file, merged);
        }
    }

    /** @param shardColumn the position of the shard among the columns of the query */
    record ShuffleRows(Query query, int shardColumn, CopyOptions format, long weight) implements Task<Shuffled> {
        @Override
        public Shuffled run(TaskContext context) {
            DataFile file = context.write(query, format).file();
            Map<Integer, Long> shardRows = new LinkedHashMap<>();
            String counts =
                    "SELECT c{}, count(*) FROM read_parquet({}, hive_partitioning = false) GROUP BY 1 ORDER BY 1";
            for (TextRow row : context.rows(Query.of(counts, shardColumn, file))) {
                shardRows.put((int) row.integer(0), row.integer(1));
            }
            return new Shuffled(file, shardRows);
        }

        @Override
        public boolean lendsUnusedHeap() {
            return true;
        }
    }

    /** The least power of two that brings each shard to {@code shardRows}. It never depends on the parallelism. */
    public static int shardCount(long rows, long shardRows) {
        int count = 1;
        while (count < MAX_SHARDS && count * shardRows < rows) {
            count *= 2;
        }
        return count;
    }

    /** SQL for a row's shard. It takes the hash's high bits, as DuckDB's own tables go by the low ones. */
    public static String byHash(List<String> keys, int shards) {
        return shards == 1 ? "0" : "((hash(" + String.join(", ", keys) + ") >> 24) % " + shards + ")";
    }

    /** One part for each shard that has rows, in the order of the shards. */
    public static SortedMap<Integer, Part> gather(
            PlanningContext planning, String what, PlannedTable table, String shard, int shards) {
        List<Part> batches = PartBatches.of(table.parts(), 2 * planning.blockRows());
        return collect(split(planning, what, batches, table.schema().physicalColumns(), shard, shards, List.of()));
    }

    /** Turns each batch's pieces into each shard's pieces. */
    public static SortedMap<Integer, List<Part>> byShard(List<Map<Integer, Part>> batches) {
        SortedMap<Integer, List<Part>> pieces = new TreeMap<>();
        for (Map<Integer, Part> batch : batches) {
            batch.forEach((index, piece) ->
                    pieces.computeIfAbsent(index, unused -> new ArrayList<>()).add(piece));
        }
        return pieces;
    }

    private static SortedMap<Integer, Part> collect(List<Map<Integer, Part>> batches) {
        SortedMap<Integer, Part> gathered = new TreeMap<>();
        byShard(batches).forEach((index, pieces) -> gathered.put(index, Part.join(pieces)));
        return gathered;
    }

    /** A table in which rows with equal keys share a part. With no keys, that is one part. */
    public static PlannedTable byKeys(PlanningContext planning, String what, PlannedTable table, List<Column> keys) {
        return byKeys(planning, what, table, Lists.map(keys, Column::sql), keys);
    }

    /**
     * The same, for keys that may be expressions.
     *
     * @param plain those of the keys that are plain columns
     */
    public static PlannedTable byKeys(
            PlanningContext planning, String what, PlannedTable table, List<String> keys, List<Column> plain) {
        int shards = shardCount(table.rows(), planning.blockRows());
        if (shards == 1 || keys.isEmpty() || table.parts().size() == 1) {
            return new PlannedTable(table.schema(), List.of(Part.join(table.parts())), table.layout());
        }
        return table.regroupedBy(plain, planning.blockRows()).orElseGet(() -> {
            List<Part> parts = List.copyOf(
                    gather(planning, what, table, byHash(keys, shards), shards).values());
            return new PlannedTable(table.schema(), parts, PlannedTable.Layout.STABLE)
                    .partitionedBy(plain.size() == keys.size() ? plain : List.of());
        });
    }

    /** Parts that share no value of the keys. Each has up to {@code taskRows}, or else the rows of just one bucket. */
    static List<Part> intoTasks(PlanningContext planning, PlannedTable table, List<Column> keys, long taskRows) {
        List<Column> columns = table.schema().physicalColumns();
        List<Part> batches = PartBatches.of(table.parts(), planning.blockRows());
        List<Shuffled> blocks = write(planning, "shuffle", batches, columns, bucketOfRow(keys), 64, List.of());
        SortedMap<Integer, Long> bucketRows = new TreeMap<>();
        blocks.forEach(block -> block.shardRows().forEach((bucket, rows) -> bucketRows.merge(bucket, rows, Long::sum)));
        IntUnaryOperator taskOf = taskOfBucket(bucketRows, taskRows);
        return List.copyOf(collect(Lists.map(blocks, block -> pieces(block.merging(taskOf), columns)))
                .values());
    }

    /** SQL for a row's bucket, of which there are many more than tasks. */
    public static String bucketOfRow(List<Column> keys) {
        return byHash(Lists.map(keys, Column::sql), MAX_SHARDS);
    }

    /** Fills tasks with neighbouring buckets, up to {@code taskRows} or else with just one. A task has the number of its first. */
    public static IntUnaryOperator taskOfBucket(SortedMap<Integer, Long> bucketRows, long taskRows) {
        NavigableSet<Integer> starts = new TreeSet<>();
        long filled = 0;
        for (Map.Entry<Integer, Long> bucket : bucketRows.entrySet()) {
            if (starts.isEmpty() || filled + bucket.getValue() > taskRows) {
                starts.add(bucket.getKey());
                filled = 0;
            }
            filled += bucket.getValue();
        }
        return bucket -> requireNonNull(starts.floor(bucket));
    }

    /**
     * For each part, its rows of each shard.
     *
     * @param within orders the rows of a shard, so that a reader that filters on it skips most row groups
     */
    public static List<Map<Integer, Part>> split(
            PlanningContext planning,
            String what,
            List<Part> parts,
            List<Column> columns,
            String shard,
            int shards,
            List<Column> within) {
        int rowGroups = within.isEmpty() ? shards : Math.max(shards, 64);
        return Lists.map(
                write(planning, what, parts, columns, shard, rowGroups, within), block -> pieces(block, columns));
    }

    private static List<Shuffled> write(
            PlanningContext planning,
            String what,
            List<Part> parts,
            List<Column> columns,
            String shard,
            int rowGroups,
            List<Column> within) {
        List<Column> stored = Lists.plus(columns, SHARD);
        String order = Lists.join(Lists.concat(List.of(SHARD), within), ", ", column -> "c" + stored.indexOf(column));
        return planning.run(what, parts, part -> {
            Query rows = Blocks.stored(part.query().select("*, " + SHARD.as(shard)), stored);
            CopyOptions format = Blocks.format(stored.size(), part.rows() / rowGroups);
            return new ShuffleRows(rows.orderBy(order), columns.size(), format, part.rows());
        });
    }

    private static Map<Integer, Part> pieces(Shuffled block, List<Column> columns) {
        Map<Integer, Part> pieces = new TreeMap<>();
        long first = 0;
        for (Map.Entry<Integer, Long> shard : block.shardRows().entrySet()) {
            pieces.put(shard.getKey(), Blocks.scan(block.file(), columns, first, shard.getValue()));
            first += shard.getValue();
        }
        return pieces;
    }
}
