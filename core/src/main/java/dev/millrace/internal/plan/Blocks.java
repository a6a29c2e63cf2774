package dev.millrace.internal.plan;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.parquet.ParquetFooter;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WriteRows;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.PlannedTable.Layout;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.FileRows;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Blocks: the Parquet files in which tasks leave rows for each other. */
public final class Blocks {
    /** The rows that DuckDB puts in a row group by default. */
    public static final int ROW_GROUP = 122_880;

    /** Ends a row group early if its rows are long, since DuckDB holds several copies of it while it writes. */
    public static final String ROW_GROUP_BYTES = "ROW_GROUP_SIZE_BYTES '16MB'";

    private static final int VECTOR = 2048;
    private static final int ROW_GROUP_CELLS = 24 * ROW_GROUP;

    private Blocks() {}

    /** The rows of a row group, all of which DuckDB holds in memory while it writes them. */
    public static long rowGroupRows(int columns) {
        return Math.max(VECTOR, Math.min(ROW_GROUP, ROW_GROUP_CELLS / columns / VECTOR * VECTOR));
    }

    public static CopyOptions format(int columns) {
        return format(columns, ROW_GROUP);
    }

    /** Quick to write: a dictionary is given up early, and there are no Bloom filters. */
    public static CopyOptions format(int columns, long maxRowGroupRows) {
        return new CopyOptions(
                ".parquet",
                "FORMAT parquet, COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 2048, WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE "
                        + Math.max(VECTOR, Math.min(rowGroupRows(columns), maxRowGroupRows)) + ", " + ROW_GROUP_BYTES);
    }

    /**
     * Selects columns as a block stores them: named by position, so that no name of the user's can clash with DuckDB's
     * own.
     */
    public static Query stored(Query query, List<Column> columns) {
        return query.select(Lists.indexed(
                columns.size(), i -> item(i, columns.get(i), columns.get(i).sql())));
    }

    /** The select item that stores a value as one column of a block. */
    public static String item(int position, Column column, String value) {
        return column.type().stored().cast(value) + " AS c" + position;
    }

    /** Writes a batch as a block. */
    public static WrittenFile write(TaskContext context, Batch batch) {
        return write(context, batch, batch.columns(), UnaryOperator.identity());
    }

    /** Writes a block with some columns of the query that {@code finish} makes of a batch. */
    public static WrittenFile write(
            TaskContext context, Batch batch, List<Column> columns, UnaryOperator<Query> finish) {
        return context.offer(
                batch, offered -> context.write(stored(finish.apply(offered), columns), format(columns.size())));
    }

    /** Select items that give the columns of a block their names and types again. */
    public static String restored(List<Column> columns) {
        List<String> casts =
                Lists.indexed(columns.size(), i -> columns.get(i).type().cast("c" + i));
        return String.join(", ", Lists.zip(columns, casts, Column::as));
    }

    /** All the rows of a block, as one part. */
    public static Part scan(WrittenFile block, List<Column> columns) {
        return scan(block.file(), columns, 0, block.rows());
    }

    /** The rows [first, first + rows) of a block. */
    public static Part scan(DataFile file, List<Column> columns, long first, long rows) {
        return new Part(select(restoring(columns, ""), file, first, rows), rows);
    }

    private static SelectList restoring(List<Column> columns, String moreItems) {
        Map<Column, String> copied = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            copied.put(columns.get(i), "c" + i);
        }
        return new SelectList(restored(columns) + moreItems, copied);
    }

    /** Select items over a range of rows of a block. */
    public static Query select(String items, DataFile file, long first, long rows) {
        return select(SelectList.of(items), file, first, rows);
    }

    /** The same with items that say which columns are the block's own, so that an output can copy their chunks. */
    public static Query select(SelectList items, DataFile file, long first, long rows) {
        FileRows range = new FileRows(file, first, first + rows);
        Query table = Query.of("read_parquet({}, hive_partitioning = false) t", range);
        return new Query.Scan(range, table, items, "", /* endsInsideRowGroup= */ false, /* isBlock= */ true);
    }

    /**
     * The sizes of the ranges at which a block may be split. Each is a row group, or for a wide block about a whole
     * number of them.
     */
    public static List<Long> rowGroups(long rows) {
        return LongStream.iterate(0, first -> first < rows, first -> first + ROW_GROUP)
                .mapToObj(first -> Math.min(ROW_GROUP, rows - first))
                .toList();
    }

    /** The rows of each row group of a block. A large one is cut only between these, so that an output can copy them. */
    public static List<Long> rowGroups(WrittenFile block, long blockRows) {
        if (block.rows() <= Math.max(ROW_GROUP, blockRows)) {
            return rowGroups(block.rows());
        }
        try {
            return Lists.map(ParquetFooter.of(block.file().path()).rowGroups(), ParquetFooter.Group::rows);
        } catch (IOException e) {
            throw MillraceException.cannot("read the work folder", e);
        }
    }

    /** Cuts a file into ranges of up to {@code blockRows}, inside a row group only if that alone is too large. */
    public static List<Part> cut(List<Long> rowGroups, long blockRows, BiFunction<Long, Long, Part> scan) {
        List<Part> parts = new ArrayList<>();
        long first = 0;
        long rows = 0;
        for (long group : rowGroups) {
            if (rows > 0 && rows + group > blockRows) {
                parts.add(mergeable(scan, first, rows));
                first += rows;
                rows = 0;
            }
            for (rows += group; rows >= 2 * blockRows; rows -= blockRows) {
                parts.add(mergeable(scan, first, blockRows));
                first += blockRows;
            }
        }
        if (rows > 0) {
            parts.add(mergeable(scan, first, rows));
        }
        return parts;
    }

    private static Part mergeable(BiFunction<Long, Long, Part> scan, long first, long rows) {
        Part part = scan.apply(first, rows);
        Optional<MergeableScan> range = Optional.of(new MergeableScan(first, rows, scan.andThen(Part::query)));
        return new Part(part.query(), part.rows(), part.origin(), part.times(), range);
    }

    /** Runs each part and stores its rows. The parts of the result know their exact size. */
    public static PlannedTable store(PlanningContext planning, String what, PlannedTable table) {
        List<Column> columns = table.schema().physicalColumns();
        List<Part> parts = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        List<WrittenFile> blocks = planning.run(
                what,
                table.parts(),
                part -> new WriteRows(stored(part.query(), columns), format(columns.size()), part.rows()));
        for (int i = 0; i < blocks.size(); i++) {
            List<Part> pieces = parts(blocks.get(i), columns, planning.blockRows());
            parts.addAll(pieces);
            sources.addAll(Collections.nCopies(pieces.size(), i));
        }
        Layout layout = table.layout() == Layout.UNORDERED ? Layout.STABLE : table.layout();
        return new PlannedTable(
                table.schema(), parts, layout, table.partitioning().cut(sources));
    }

    /** The same rows in an order that is the same at every reading. They are stored unless they have one. */
    public static PlannedTable withStableOrder(PlanningContext planning, PlannedTable table) {
        return table.layout() == Layout.UNORDERED ? store(planning, "store", table) : table;
    }

    /** The table that some blocks make up. No part joins two of them. */
    public static PlannedTable table(PlanningContext planning, Schema schema, List<WrittenFile> blocks) {
        List<Part> parts = Lists.flatMap(blocks, block -> parts(block, schema.columns(), planning.blockRows()));
        return new PlannedTable(schema, parts, Layout.STABLE);
    }

    /** All the rows of a block, in parts of about {@code blockRows}. */
    public static List<Part> parts(WrittenFile block, List<Column> columns, long blockRows) {
        return cut(rowGroups(block, blockRows), blockRows, (first, rows) -> scan(block.file(), columns, first, rows));
    }

    /** The same, with one more column for each row's number in the block. */
    public static List<Part> numberedParts(WrittenFile block, List<Column> columns, Column number, long blockRows) {
        SelectList items = restoring(columns, ", " + number.as("file_row_number"));
        return cut(
                rowGroups(block, blockRows),
                blockRows,
                (first, rows) -> new Part(select(items, block.file(), first, rows), rows));
    }
}
