package dev.millrace.internal.step.models;

import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.BatchReader;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ArrayPool;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.collect.Gather;
import dev.millrace.kernels.collect.GroupedIndex;
import dev.millrace.kernels.collect.LongDictionary;
import dev.millrace.kernels.model.RowsByValue;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A task's rows as the model kernels take them: arrays of doubles, with NaN for null and a dictionary code for each text. */
final class ModelInputs {
    /** SQL for a column of doubles or of text. */
    record Source(String sql, SqlType type) implements Serializable {
        static Source number(Column column) {
            return new Source(SqlType.DOUBLE.cast(column.sql()), SqlType.DOUBLE);
        }
    }

    /** A batch ends once its distinct texts take this much of the heap. */
    static final long BATCH_TEXT_BYTES = 16 << 20;

    /** What a text takes besides its characters, with its entry in the dictionary. */
    private static final int TEXT_OVERHEAD_BYTES = 100;

    private final List<Source> sources;
    private final double[][] values;
    private final Map<String, Integer> codes = new HashMap<>();
    private final List<String> texts = new ArrayList<>();
    private long textBytes;
    private int loaded;

    /** Has no rows yet, and room for so many. */
    ModelInputs(List<Source> sources, long capacity) {
        this.sources = sources;
        this.values = new double[sources.size()][];
        Arrays.setAll(values, column -> ArrayPool.DOUBLES.take(Math.toIntExact(capacity)));
    }

    /** Gives the arrays back for the next task. Nothing may use them after that. */
    void recycle() {
        Arrays.stream(values).forEach(ArrayPool.DOUBLES::give);
    }

    /** Loads the rows of a query, of which there are at most so many. */
    static ModelInputs load(TaskContext context, Query query, long rows, List<Source> sources) {
        ModelInputs inputs = new ModelInputs(sources, rows);
        reader(sources).forEachChunk(context, query, inputs::append);
        return inputs;
    }

    /** Loads the rows of a query in batches, each of which overwrites the one before. There must be room for a chunk. */
    static void forEachBatch(
            TaskContext context, Query query, long batchRows, List<Source> sources, Consumer<ModelInputs> action) {
        ModelInputs inputs = new ModelInputs(sources, batchRows);
        reader(sources).forEachChunk(context, query, chunk -> {
            if (inputs.loaded + chunk.size() > batchRows || inputs.textBytes >= BATCH_TEXT_BYTES) {
                action.accept(inputs);
                inputs.clear();
            }
            inputs.append(chunk);
        });
        action.accept(inputs);
        inputs.recycle();
    }

    private void clear() {
        loaded = 0;
        codes.clear();
        texts.clear();
        textBytes = 0;
    }

    private static BatchReader reader(List<Source> sources) {
        BatchReader reader = new BatchReader();
        sources.forEach(source -> reader.add(new Column("input", source.type()), source.sql()));
        return reader;
    }

    /** Takes rows that are in memory, with a vector for each source. */
    static ModelInputs of(Batch rows, List<Source> sources) {
        ModelInputs inputs = new ModelInputs(sources, rows.size());
        inputs.append(rows);
        return inputs;
    }

    private void append(Batch chunk) {
        for (int column = 0; column < values.length; column++) {
            ColumnVector vector = chunk.vectors().get(column);
            if (vector.codec().isText()) {
                appendCodes(vector, chunk.size(), values[column]);
            } else {
                appendNumbers(vector, chunk.size(), values[column]);
            }
        }
        loaded += chunk.size();
    }

    private void appendCodes(ColumnVector vector, int rows, double[] into) {
        for (int row = 0; row < rows; row++) {
            into[loaded + row] = vector.isNull(row) ? Double.NaN : codeOf(vector.getText(row));
        }
    }

    private void appendNumbers(ColumnVector vector, int rows, double[] into) {
        long[] bits = vector.words()[0];
        for (int row = 0; row < rows; row++) {
            into[loaded + row] = Double.longBitsToDouble(bits[row]);
        }
        BitSet nulls = vector.nulls();
        for (int row = nulls.nextSetBit(0); row >= 0 && row < rows; row = nulls.nextSetBit(row + 1)) {
            into[loaded + row] = Double.NaN;
        }
    }

    /**
     * Writes one column of some rows as a section, and overwrites it. No row may be null. A text is written once, before
     * the section, and its place in the file stands for it. So a reader of a few rows need not read all the texts.
     */
    void write(int column, int[] someRows, ArrayWriter arrays) throws IOException {
        double[] own = values[column];
        if (sources.get(column).type().isText()) {
            double[] places = new double[texts.size()];
            Arrays.fill(places, -1);
            for (int row : someRows) {
                int code = (int) own[row];
                if (places[code] < 0) {
                    places[code] = (double) arrays.position();
                    arrays.text(texts.get(code));
                }
                own[row] = places[code];
            }
        }
        arrays.startSection();
        arrays.numbers(own, someRows);
    }

    /** Adds the rows [first, first + rows) of a file whose first sections are columns that {@link #write} wrote. */
    void append(ArrayFile file, ArrayReader arrays, int first, int rows) throws IOException {
        for (int column = 0; column < values.length; column++) {
            arrays.seek(file.start(column));
            arrays.numbers(first, rows, values[column], loaded);
            if (sources.get(column).type().isText()) {
                placesToCodes(arrays, values[column], rows);
            }
        }
        loaded += rows;
    }

    private void placesToCodes(ArrayReader arrays, double[] column, int rows) throws IOException {
        LongDictionary places = new LongDictionary();
        for (int row = loaded; row < loaded + rows; row++) {
            column[row] = places.of((long) column[row]);
        }
        long[] rising = places.values();
        Arrays.sort(rising);
        double[] found = new double[rising.length];
        for (long place : rising) {
            arrays.seek(place);
            found[places.find(place)] = codeOf(arrays.text());
        }
        for (int row = loaded; row < loaded + rows; row++) {
            column[row] = found[(int) column[row]];
        }
    }

    private double codeOf(String text) {
        return codes.computeIfAbsent(text, unused -> {
            texts.add(text);
            textBytes += TEXT_OVERHEAD_BYTES + (long) Character.BYTES * text.length();
            return texts.size() - 1;
        });
    }

    int rows() {
        return loaded;
    }

    /** The array may be longer than the rows. */
    double[] column(int column) {
        return values[column];
    }

    /** A copy of a column's values in some rows. */
    double[] take(int column, int[] someRows) {
        return Gather.doubles(values[column], someRows);
    }

    /** The text that has this dictionary code. */
    String text(double number) {
        return texts.get((int) number);
    }

    /** Replaces each dictionary code by the position of its text among some levels, or by NaN if it is not one of them. */
    void toLevels(double[] taken, List<String> levels) {
        LongDictionary positions = new LongDictionary();
        // A level that no row has still takes up a position.
        IntStream.range(0, levels.size()).forEach(i -> positions.of(codes.getOrDefault(levels.get(i), ~i)));
        for (int row = 0; row < taken.length; row++) {
            int position = Double.isNaN(taken[row]) ? -1 : positions.find((long) taken[row]);
            taken[row] = position < 0 ? Double.NaN : position;
        }
    }

    /** For each whole number below a bound, the rows in which a column has it. A row with a null is in none. */
    GroupedIndex rowsByValue(int column, int bound) {
        return RowsByValue.of(values[column], loaded, bound);
    }

    /** The same for just the rows that have a value in every earlier column. */
    GroupedIndex completeRowsByValue(int column, int bound) {
        return RowsByValue.of(values[column], loaded, bound, Arrays.copyOf(values, column));
    }
}
