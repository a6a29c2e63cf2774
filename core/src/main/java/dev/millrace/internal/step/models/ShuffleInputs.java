package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.BatchReader;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.GroupPartitioner;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Writes the inputs of some rows by the buckets of their groups, for the tasks that fit those. The inputs go in plain arrays,
 * and each key just once in a block, which takes a fraction of the time of sorting whole rows into Parquet.
 */
record ShuffleInputs(GroupInputs wanted, Query rows, long weight) implements Task<ShuffleInputs.Result> {
    /** The most values that it holds at a time. */
    private static final int BATCH_VALUES = 2 << 20;

    /** The block of keys has about this many row groups, as each reader wants only a range of it. */
    private static final int KEY_ROW_GROUPS = 64;

    /**
     * @param keys a row for each group, with the columns of {@link #keyColumns}, in the order of their numbers and buckets
     * @param buckets those that have rows, in order. The next two arrays say how many groups and rows each has
     * @param files one for each batch of the complete rows, in the order of their groups. It has a section for each source, and then
     *     one with the row at which each group starts and the last ends
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Result(DataFile keys, long[] buckets, long[] groups, long[] rows, List<ArrayFile> files)
            implements Serializable {}

    static List<Column> keyColumns(List<Column> keys) {
        return Lists.concat(keys, List.of(NumberedGroups.NUMBER, NumberedGroups.SIZE));
    }

    @Override
    public Result run(TaskContext context) {
        String bucket = Shuffle.bucketOfRow(wanted.keys());
        NumberedGroups groups = NumberedGroups.of(context, rows, wanted.keys(), List.of(bucket));
        List<Column> columns = keyColumns(wanted.keys());
        WrittenFile keys = context.write(
                Blocks.stored(groups.named(), columns), Blocks.format(columns.size(), groups.count() / KEY_ROW_GROUPS));
        List<long[]> counts = countByBucket(context, groups, bucket);
        List<ArrayFile> files = new ArrayList<>();
        ModelInputs.forEachBatch(
                context,
                groups.number(rows),
                Math.min(groups.rows(), batchRows()),
                wanted.withNumber(),
                batch -> files.add(write(context, batch, wanted.byGroup(batch, groups))));
        return new Result(keys.file(), counts.get(0), counts.get(1), counts.get(2), files);
    }

    /** The buckets, their groups and their rows. */
    private static List<long[]> countByBucket(TaskContext context, NumberedGroups groups, String bucket) {
        BatchReader reader = new BatchReader();
        List.of("b", "g", "r").forEach(name -> reader.add(new Column(name, SqlType.BIGINT), SqlType.BIGINT.cast(name)));
        String sql = "SELECT {} AS b, count(*) AS g, sum({}) AS r FROM ({}) GROUP BY 1 ORDER BY 1";
        Batch counts = reader.readAll(context, Query.of(sql, bucket, NumberedGroups.SIZE.sql(), groups.named()));
        return Lists.map(counts.vectors(), vector -> Arrays.copyOf(vector.words()[0], counts.size()));
    }

    private ArrayFile write(TaskContext context, ModelInputs batch, GroupedIndex byGroup) {
        double[] starts = new double[byGroup.parts() + 1];
        Arrays.setAll(starts, byGroup::start);
        return ArrayFile.write(context, arrays -> {
            for (int column = 0; column < wanted.sources().size(); column++) {
                batch.write(column, byGroup.members(), arrays);
            }
            arrays.startSection();
            arrays.doubles(starts);
        });
    }

    private int batchRows() {
        return Math.max(DataChunk.MAX_ROWS, BATCH_VALUES / wanted.withNumber().size());
    }

    @Override
    public boolean lendsUnusedHeap() {
        return true;
    }

    @Override
    public long heapBytes() {
        boolean hasText =
                wanted.sources().stream().anyMatch(source -> source.type().isText());
        return GroupPartitioner.heapBytes(
                        Math.min(weight, batchRows()), wanted.sources().size())
                + (hasText ? ModelInputs.BATCH_TEXT_BYTES : 0);
    }
}
