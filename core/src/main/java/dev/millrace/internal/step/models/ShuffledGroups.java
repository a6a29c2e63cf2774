package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** The groups of some neighbouring buckets, of which each task of {@link ShuffleInputs} may have written a share. */
record ShuffledGroups(List<Share> shares, long rows) implements WholeGroups {
    /** Counts the rows of all the shares' keys from 0. A group has one such row in each share that it is in. */
    private static final Column PLACE = new Column(Sql.RESERVED + "place", SqlType.BIGINT);

    private static final Column SHARE_ROWS = new Column(Sql.RESERVED + "share_rows", SqlType.BIGINT);

    private static final Column IS_FIRST = new Column(Sql.RESERVED + "is_first", SqlType.BOOLEAN);

    /** An aggregate over {@link #keys} that gives the rows of a group. */
    static final String GROUP_SIZE = "sum(" + SHARE_ROWS.sql() + ")";

    /** The groups [firstGroup, firstGroup + groups) of one task. */
    record Share(DataFile keys, int firstGroup, int groups, List<ArrayFile> files, long rows) implements Serializable {}

    /** Shuffles a table into tasks that each have up to {@code taskRows}, or else the rows of just one bucket. */
    static List<ShuffledGroups> plan(PlanningContext planning, PlannedTable table, GroupInputs wanted, long taskRows) {
        List<ShuffleInputs.Result> written = planning.run(
                "shuffle",
                PartBatches.of(table.parts(), planning.blockRows()),
                part -> new ShuffleInputs(wanted, part.query(), part.rows()));
        SortedMap<Integer, Long> bucketRows = new TreeMap<>();
        for (ShuffleInputs.Result result : written) {
            for (int i = 0; i < result.buckets().length; i++) {
                bucketRows.merge((int) result.buckets()[i], result.rows()[i], Long::sum);
            }
        }
        IntUnaryOperator taskOf = Shuffle.taskOfBucket(bucketRows, taskRows);
        SortedMap<Integer, List<Share>> tasks = new TreeMap<>();
        written.forEach(result -> deal(result, taskOf, tasks));
        return Lists.map(
                tasks.values(),
                shares -> new ShuffledGroups(
                        shares, shares.stream().mapToLong(Share::rows).sum()));
    }

    private static void deal(ShuffleInputs.Result written, IntUnaryOperator taskOf, Map<Integer, List<Share>> tasks) {
        long[] buckets = written.buckets();
        for (int next = 0, firstGroup = 0; next < buckets.length; ) {
            int task = taskOf.applyAsInt((int) buckets[next]);
            int groups = 0;
            long rows = 0;
            for (; next < buckets.length && taskOf.applyAsInt((int) buckets[next]) == task; next++) {
                groups += (int) written.groups()[next];
                rows += written.rows()[next];
            }
            tasks.computeIfAbsent(task, unused -> new ArrayList<>())
                    .add(new Share(written.keys(), firstGroup, groups, written.files(), rows));
            firstGroup += groups;
        }
    }

    /** The keys of each share's groups, with their {@link #PLACE} and their rows in that share. */
    Query keys(List<Column> keys) {
        List<Query> scans = new ArrayList<>();
        int place = 0;
        for (Share share : shares) {
            Part scan = Blocks.scan(share.keys, ShuffleInputs.keyColumns(keys), share.firstGroup, share.groups);
            scans.add(scan.query()
                    .select(List.of(
                            Column.list(keys),
                            PLACE.as(NumberedGroups.NUMBER.sql() + " + " + (place - share.firstGroup)),
                            SHARE_ROWS.as(NumberedGroups.SIZE.sql()))));
            place += share.groups;
        }
        return Query.unionAll(scans);
    }

    @Override
    public Loaded load(TaskContext context, GroupInputs wanted) {
        Query ranked = context.materialise(Query.of(
                "SELECT *, {}, {} FROM ({}) WINDOW by_keys AS (ORDER BY {})",
                NumberedGroups.NUMBER.as("dense_rank() OVER by_keys - 1"),
                IS_FIRST.as("rank() OVER by_keys = row_number() OVER by_keys"),
                keys(wanted.keys()),
                Column.list(wanted.keys())));
        int places = shares.stream().mapToInt(Share::groups).sum();
        double[] numbers = ModelInputs.load(
                        context, ranked.orderBy(PLACE.sql()), places, List.of(NumberedGroups.SOURCE))
                .column(0);
        int groups = (int) Arrays.stream(numbers, 0, places).max().orElseThrow() + 1;
        ModelInputs inputs = new ModelInputs(wanted.sources(), rows);
        int[] groupOfRow = new int[Math.toIntExact(rows)];
        int place = 0;
        for (Share share : shares) {
            for (ArrayFile file : share.files) {
                int row = inputs.rows();
                double[] starts = read(file, share, wanted, inputs);
                for (int group = 0; group < share.groups; group++) {
                    int end = row + (int) (starts[group + 1] - starts[group]);
                    Arrays.fill(groupOfRow, row, end, (int) numbers[place + group]);
                    row = end;
                }
            }
            place += share.groups;
        }
        // Rows that were not complete were counted, but not written.
        Arrays.fill(groupOfRow, inputs.rows(), groupOfRow.length, -1);
        return new Loaded(ranked.where(IS_FIRST.sql()), inputs, new GroupedIndex(groupOfRow, groups));
    }

    /** Adds a share's rows in one file to the inputs, and returns where each of its groups starts there, and the last ends. */
    private static double[] read(ArrayFile file, Share share, GroupInputs wanted, ModelInputs into) {
        return file.read(wanted.sources().size(), arrays -> {
            double[] starts = new double[share.groups + 1];
            arrays.numbers(share.firstGroup, starts.length, starts, 0);
            into.append(file, arrays, (int) starts[0], (int) (starts[share.groups] - starts[0]));
            return starts;
        });
    }
}
