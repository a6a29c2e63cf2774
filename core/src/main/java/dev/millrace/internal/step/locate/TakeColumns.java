package dev.millrace.internal.step.locate;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.collect.SoftCache;
import dev.millrace.internal.base.parquet.DictionaryChunk;
import dev.millrace.internal.base.parquet.DoubleChunk;
import dev.millrace.internal.base.parquet.EncodedChunk;
import dev.millrace.internal.base.parquet.EncodedFile;
import dev.millrace.internal.base.parquet.ParquetDictionary;
import dev.millrace.internal.base.parquet.ParquetDictionary.Kind;
import dev.millrace.internal.base.parquet.ParquetFooter;
import dev.millrace.internal.exec.BatchReader;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.FileRows;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Turns the numbers of some points' shapes into a block of the shapes' values. Each column is written with the layer's
 * values as its dictionary, so no value is handled row by row, and a Parquet output copies the pages as they are.
 *
 * @param beside the ranges of Parquet files that hold the points, if any do. The block gets the same row groups
 */
record TakeColumns(ShapeNumbers numbers, List<Source> sources, List<FileRows> beside) implements Task<WrittenFile> {
    private static final Map<SqlType, Kind> KINDS = Map.of(
            SqlType.TEXT, Kind.TEXT,
            SqlType.INTEGER, Kind.INT32,
            SqlType.BIGINT, Kind.INT64,
            SqlType.DOUBLE, Kind.DOUBLE,
            SqlType.DATE, Kind.DATE);

    /** The block does not follow smaller row groups than these, as each would repeat the values that it needs. */
    private static final long MIN_MEAN_GROUP_ROWS = 2000;

    private static final int GROUPS_AT_ONCE = 8;

    // What this process has loaded, by the hash of its file.
    private static final SoftCache<List<Object>, ParquetDictionary> DICTIONARIES = new SoftCache<>();
    private static final SoftCache<String, List<Long>> ROW_GROUPS = new SoftCache<>();

    /**
     * Where a column of the block comes from.
     *
     * @param values a block with a row for each shape of the layer. Without it, the column is the shape's number, or if it
     *     is a double, its distance
     * @param position the column's position in that block
     */
    record Source(int layer, int shapes, List<DataFile> values, int position, SqlType type) implements Serializable {
        static Source ofNumbers(int layer, int shapes) {
            return new Source(layer, shapes, List.of(), 0, SqlType.INTEGER);
        }

        static Source ofDistances(int layer) {
            return new Source(layer, 0, List.of(), 0, SqlType.DOUBLE);
        }

        private boolean isDistance() {
            return values.isEmpty() && type.equals(SqlType.DOUBLE);
        }
    }

    static boolean canWrite(SqlType type) {
        return KINDS.containsKey(type);
    }

    @Override
    public WrittenFile run(TaskContext context) {
        List<Function<byte[], EncodedChunk>> encoders = Lists.map(sources, source -> encoder(context, source));
        List<Long> sizes = alignedGroups(context).orElseGet(() -> Blocks.rowGroups(numbers.rows()));
        Path local = context.local(numbers.file()).path();
        IntFunction<List<EncodedChunk>> encode = group -> {
            byte[] rows = numbers.read(local, Lists.sum(sizes.subList(0, group)), Math.toIntExact(sizes.get(group)));
            return Lists.map(encoders, encoder -> encoder.apply(rows));
        };
        DataFile block = context.writeBytes(".parquet", bytes -> {
            EncodedFile file = new EncodedFile(Lists.map(sources, TakeColumns::kind), bytes);
            writeGroups(context, sizes.size(), encode, file);
            file.finish();
        });
        return new WrittenFile(block, numbers.rows());
    }

    /** Makes a column's chunk from the bytes of a row group's numbers. */
    private Function<byte[], EncodedChunk> encoder(TaskContext context, Source source) {
        if (source.isDistance()) {
            return rows -> new DoubleChunk(numbers.layout().metres(rows, source.layer()));
        }
        List<Object> key = List.of(Lists.map(source.values(), DataFile::hash), source.position(), source.shapes());
        ParquetDictionary dictionary = DICTIONARIES.get(key, () -> dictionary(context, source));
        return rows -> new DictionaryChunk(dictionary, numbers.layout().numbers(rows, source.layer()));
    }

    private static Kind kind(Source source) {
        return KINDS.getOrDefault(source.type(), Kind.TEXT);
    }

    /** Each row group repeats the values that it needs, so only a few are in memory at once. */
    private static void writeGroups(
            TaskContext context, int groups, IntFunction<List<EncodedChunk>> encode, EncodedFile file)
            throws IOException {
        for (int next = 0; next < groups; next += GROUPS_AT_ONCE) {
            int first = next;
            List<List<EncodedChunk>> encoded =
                    new ArrayList<>(Collections.nCopies(Math.min(GROUPS_AT_ONCE, groups - first), List.of()));
            context.forEach(encoded.size(), i -> encoded.set(i, encode.apply(first + i)));
            for (List<EncodedChunk> chunks : encoded) {
                file.add(chunks);
            }
        }
    }

    private static ParquetDictionary dictionary(TaskContext context, Source source) {
        if (source.values().isEmpty()) {
            return new ParquetDictionary(Kind.INT32, source.shapes(), number -> (long) number);
        }
        Kind kind = kind(source);
        Column cell = new Column("c" + source.position(), source.type());
        BatchReader reader = new BatchReader();
        ColumnVector values = reader.add(cell, VectorCodec.of(cell.type()).encode(cell, context.times()));
        reader.readAll(context, Blocks.select(cell.sql(), source.values().get(0), 0, source.shapes()));
        return new ParquetDictionary(
                kind,
                source.shapes(),
                number -> kind == Kind.DATE && !values.isNull(number - 1)
                        ? Long.valueOf(values.getLong(number - 1))
                        : values.get(number - 1));
    }

    /** The rows of each row group that holds the points, if those are whole and not tiny. */
    private Optional<List<Long>> alignedGroups(TaskContext context) {
        List<Long> sizes = new ArrayList<>();
        for (FileRows range : beside) {
            long first = 0;
            for (long rows : ROW_GROUPS.get(range.file().hash(), () -> rowGroups(context, range.file()))) {
                if (rows > 0 && first >= range.first() && first + rows <= range.end()) {
                    sizes.add(rows);
                }
                first += rows;
            }
        }
        return Lists.sum(sizes) == numbers.rows() && sizes.size() * MIN_MEAN_GROUP_ROWS <= numbers.rows()
                ? Optional.of(sizes)
                : Optional.empty();
    }

    private static List<Long> rowGroups(TaskContext context, DataFile file) {
        try {
            return Lists.map(
                    ParquetFooter.of(context.local(FileRows.none(file))).rowGroups(), ParquetFooter.Group::rows);
        } catch (IOException e) {
            throw MillraceException.cannot("read " + file.name(), e);
        }
    }

    @Override
    public long weight() {
        return numbers.rows();
    }

    @Override
    public long heapBytes() {
        return numbers.rows() * (2L * numbers.layout().rowBytes() + (long) Integer.BYTES * sources.size());
    }
}
