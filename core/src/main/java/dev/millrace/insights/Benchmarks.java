package dev.millrace.insights;

import dev.millrace.files.ArrayReader;
import dev.millrace.files.ArrayWriter;
import dev.millrace.kernels.privacy.Cells;
import dev.millrace.kernels.privacy.Population;
import java.io.IOException;

/**
 * The published cells of one question. For each level and group, the total and how many values it is of.
 *
 * @param totals NaN for a cell that is not published
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Benchmarks(double[][] totals, int[][] counts) {
    static void write(ArrayWriter arrays, Cells cells, int levels) throws IOException {
        for (int level = 0; level < levels; level++) {
            arrays.doubles(cells.totals(level));
            arrays.ints(cells.counts(level));
        }
    }

    static Benchmarks read(ArrayReader arrays, int levels) throws IOException {
        Benchmarks read = new Benchmarks(new double[levels][], new int[levels][]);
        for (int level = 0; level < levels; level++) {
            read.totals[level] = arrays.doubles();
            read.counts[level] = arrays.ints();
        }
        return read;
    }

    /** The closest level at which a subject's group is published, or -1. */
    int levelOf(Population population, int subject) {
        for (int level = 0; level < counts.length; level++) {
            int group = population.group(level, subject);
            if (group >= 0 && counts[level][group] > 0) {
                return level;
            }
        }
        return -1;
    }
}
