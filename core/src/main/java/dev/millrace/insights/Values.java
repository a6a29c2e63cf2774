package dev.millrace.insights;

import dev.millrace.files.ArrayReader;
import dev.millrace.kernels.collect.Ints;
import dev.millrace.kernels.privacy.Items;
import dev.millrace.kernels.privacy.Population;
import dev.millrace.sql.SqlType;
import dev.millrace.task.ArrayFile;
import java.io.Serializable;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * All that {@link ComputeValues} wrote.
 *
 * @param files one for each shard, in order
 */
record Values(
        SqlType type,
        List<List<Integer>> bundles,
        SubjectRanges ranges,
        List<SubjectRanges.Shard> shards,
        List<ArrayFile> files)
        implements Serializable {

    /** The values of a bundle's first question for each subject of a range, then of its second, and so on. */
    Figures figures(int bundle, int range) {
        return read(bundle, range, 0, arrays -> Figures.read(arrays, type));
    }

    /** For each question of a bundle, the value of each subject, or NaN. */
    double[][] reals(int bundle) {
        return reals(bundle, 0, ranges.count(), range -> figures(bundle, range));
    }

    /** The same for the ranges [first, end), from their figures. */
    double[][] reals(int bundle, int first, int end, IntFunction<Figures> figures) {
        double[][] reals = new double[bundles.get(bundle).size()][ranges.start(end) - ranges.start(first)];
        for (int range = first; range < end; range++) {
            double[] ofRange = figures.apply(range).reals();
            for (int place = 0; place < reals.length; place++) {
                System.arraycopy(
                        ofRange,
                        place * ranges.size(range),
                        reals[place],
                        ranges.start(range) - ranges.start(first),
                        ranges.size(range));
            }
        }
        return reals;
    }

    Items items(int bundle, Population population) {
        Kinds kinds = new Kinds();
        Ints subjects = new Ints();
        Ints kindOfItem = new Ints();
        List<double[]> amounts = new ArrayList<>();
        for (int range = 0; range < ranges.count(); range++) {
            int first = ranges.start(range);
            amounts.add(read(bundle, range, 1, arrays -> {
                for (long subject : arrays.longs()) {
                    subjects.add(first + (int) subject);
                }
                for (int kind : kinds.read(arrays)) {
                    kindOfItem.add(kind);
                }
                return arrays.doubles();
            }));
        }
        DoubleBuffer all = DoubleBuffer.allocate(subjects.size);
        amounts.forEach(all::put);
        return new Items(population, subjects.toArray(), kindOfItem.toArray(), all.array(), kinds.questions());
    }

    /** The bytes that a bundle's items take up, roughly. */
    long itemBytes(int bundle) {
        long bytes = 0;
        for (ArrayFile file : files) {
            for (int section = 2 * bundle + 1; section + 1 < file.sections().size(); section += 2 * bundles.size()) {
                bytes += file.sections().get(section + 1) - file.sections().get(section);
            }
        }
        return bytes;
    }

    private <T> T read(int bundle, int range, int part, ArrayReader.Reading<T> reading) {
        int shard = range / shards.get(0).end();
        return files.get(shard)
                .read(2 * ((range - shards.get(shard).first()) * bundles.size() + bundle) + part, reading);
    }
}
