package dev.millrace.internal.step.models;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.collect.LongDictionary;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Columns of a task's rows, as arrays of doubles. A null is NaN, and a text is the number that it was given. */
final class ModelInputs {
    /** SQL for a column of doubles or of text. */
    record Source(String sql, SqlType type) implements Serializable {
        static Source number(Column column) {
            return new Source(SqlType.DOUBLE.cast(column.sql()), SqlType.DOUBLE);
        }
    }

    private final List<Source> sources;
    private final double[][] values;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> texts = new ArrayList<>();
    private final long[] words = new long[DataChunk.MAX_ROWS];
    private int loaded;

    private ModelInputs(List<Source> sources, int capacity) {
        this.sources = sources;
        this.values = new double[sources.size()][capacity];
    }

    /** Loads the rows of a query, whose number is known. */
    static ModelInputs load(TaskContext context, Query query, long rows, List<Source> sources) {
        ModelInputs inputs = new ModelInputs(sources, Math.toIntExact(rows));
        List<Column> columns = IntStream.range(0, sources.size())
                .mapToObj(i ->
                        new Column(Sql.RESERVED + "input_" + i, sources.get(i).type()))
                .toList();
        List<String> items = IntStream.range(0, sources.size())
                .mapToObj(i -> columns.get(i).as(sources.get(i).sql()))
                .toList();
        context.pull(query.select(items), columns, inputs::append);
        return inputs;
    }

    private void append(DataChunk chunk) {
        int count = chunk.rows();
        for (int column = 0; column < values.length; column++) {
            double[] into = values[column];
            if (sources.get(column).type().equals(SqlType.TEXT)) {
                @Nullable String[] pulled = new String[count];
                chunk.copyTexts(column, pulled, 0);
                for (int row = 0; row < count; row++) {
                    into[loaded + row] = numberOf(pulled[row]);
                }
            } else {
                chunk.copyWords(column, words, 0);
                for (int row = 0; row < count; row++) {
                    into[loaded + row] = Double.longBitsToDouble(words[row]);
                }
                chunk.forEachNull(column, row -> into[loaded + row] = Double.NaN);
            }
        }
        loaded += count;
    }

    private double numberOf(@Nullable String text) {
        if (text == null) {
            return Double.NaN;
        }
        Integer known = numbers.get(text);
        if (known != null) {
            return known;
        }
        numbers.put(text, texts.size());
        texts.add(text);
        return texts.size() - 1;
    }

    int rows() {
        return loaded;
    }

    double[] column(int column) {
        return values[column];
    }

    /** A copy of a column's values in some rows. */
    double[] take(int column, int[] someRows) {
        double[] taken = new double[someRows.length];
        for (int i = 0; i < taken.length; i++) {
            taken[i] = values[column][someRows[i]];
        }
        return taken;
    }

    /** The text that has this number. */
    String text(double number) {
        return texts.get((int) number);
    }

    /** Replaces the number of each text by its position among some levels, or by NaN if it is not one of them. */
    void toLevels(double[] taken, List<String> levels) {
        LongDictionary positions = new LongDictionary();
        // A level that no row has still takes up a position.
        IntStream.range(0, levels.size()).forEach(i -> positions.of(numbers.getOrDefault(levels.get(i), ~i)));
        for (int row = 0; row < taken.length; row++) {
            int position = Double.isNaN(taken[row]) ? -1 : positions.find((long) taken[row]);
            taken[row] = position < 0 ? Double.NaN : position;
        }
    }

    /** For each whole number below a bound, the rows in which a column has it. A row with a null is in none. */
    int[][] rowsByValue(int column, int bound) {
        double[] numbered = values[column];
        int[] counts = new int[bound];
        for (double value : numbered) {
            if (!Double.isNaN(value)) {
                counts[(int) value]++;
            }
        }
        int[][] rows = new int[bound][];
        Arrays.setAll(rows, value -> new int[counts[value]]);
        for (int row = numbered.length - 1; row >= 0; row--) {
            if (!Double.isNaN(numbered[row])) {
                rows[(int) numbered[row]][--counts[(int) numbered[row]]] = row;
            }
        }
        return rows;
    }
}
