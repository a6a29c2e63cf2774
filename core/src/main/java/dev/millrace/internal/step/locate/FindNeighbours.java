package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.kernels.collect.IntList;
import dev.millrace.kernels.nearest.Extent;
import dev.millrace.kernels.nearest.NearestSearch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Stores the numbers of each point's nearest shapes, and how many rows each point gives.
 *
 * @param allowance the rows that a point may give on average. Past that it gives up, so that little is made before the step's limit
 *     has been checked
 * @param runRows the rows after which a {@link Run} ends
 */
record FindNeighbours(PartPoints points, LayerSearch search, int allowance, long runRows, long weight)
        implements Task<FindNeighbours.Result> {
    /**
     * Some neighbouring points, which become one part of the step's output.
     *
     * @param repeats for each point, its rows
     * @param numbers for each of those rows, its shape
     */
    record Run(ShapeNumbers repeats, ShapeNumbers numbers, int mostRepeats) implements Serializable {}

    /**
     * @param repeatedRows the rows of the points that have several
     * @param isComplete false if it gave up, and the rest means nothing
     */
    record Result(List<Run> runs, MatchCounts counts, long repeatedRows, boolean isComplete) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        Writer writer = new Writer(this);
        AtomicReference<DataFile> repeats = new AtomicReference<>();
        DataFile numbers = context.writeBytes(
                ".numbers",
                numberBytes -> repeats.set(context.writeBytes(
                        ".repeats",
                        repeatBytes -> find(context, found -> writer.write(found, numberBytes, repeatBytes), writer))));
        return writer.result(numbers, Objects.requireNonNull(repeats.get()));
    }

    private interface Output {
        void write(Neighbours found) throws IOException;
    }

    /** The first run of each chunk is found side by side. A chunk has more only if its points have dozens of shapes each. */
    private void find(TaskContext context, Output output, Writer writer) {
        SearcherPool<NearestSearch> searchers = new SearcherPool<>(() -> search.nearest(weight));
        List<Neighbours> runs = Lists.indexed(PartPoints.MAX_CHUNKS, i -> new Neighbours());
        Extent extent = search.extent();
        points.pull(context, chunks -> {
            for (int first = 0, count; first < chunks.size() && writer.continues(); first += count) {
                // The first chunk is taken alone, so a task that has to give up does so soon.
                count = writer.points == 0 ? 1 : chunks.size() - first;
                List<PointChunk> some = chunks.subList(first, first + count);
                searchers.forEach(context, count, (own, i) -> runs.get(i).find(own, some.get(i), 0));
                for (int i = 0; i < count; i++) {
                    Neighbours run = runs.get(i);
                    PointChunk chunk = some.get(i);
                    writer.outside = writer.outside.plus(OutsidePoints.of(chunk, extent));
                    output.write(run);
                    while (run.end < chunk.size() && writer.continues()) {
                        searchers.forEach(context, 1, (own, piece) -> run.find(own, chunk, run.end));
                        output.write(run);
                    }
                }
            }
        });
    }

    /** Encodes what is found, in order, and keeps count. */
    private static final class Writer {
        /** Where a run ends, in points and in rows. */
        private record End(long points, long rows, int mostRepeats) {}

        private final FindNeighbours task;
        private final ShapeNumbers.Layout ofNumbers;
        private final ShapeNumbers.Layout ofRepeats;
        private final List<End> ends = new ArrayList<>(List.of(new End(0, 0, 0)));
        private byte[] buffer = new byte[0];
        private long points;
        private long rows;
        private long blank;
        private long matched;
        private long repeatedRows;
        private long runStart;
        private int mostRepeats;
        private OutsidePoints outside = OutsidePoints.NONE;
        private boolean hasGivenUp;

        Writer(FindNeighbours task) {
            this.task = task;
            this.ofNumbers = ShapeNumbers.Layout.of(List.of(task.search()));
            this.ofRepeats = ShapeNumbers.Layout.of(task.search().shapes(), List.of(false));
        }

        /** Whether the rows so far are within the allowance. There is a margin of 1/16 of the task's points, for dense clusters. */
        boolean continues() {
            hasGivenUp |= rows > task.allowance() * points + task.weight() / 16;
            return !hasGivenUp;
        }

        void write(Neighbours found, OutputStream numbers, OutputStream repeats) throws IOException {
            encode(ofNumbers, found.numbers, found.metres, numbers);
            encode(ofRepeats, found.repeats, found.metres, repeats);
            blank += found.blank;
            matched += found.matched;
            for (int point = 0; point < found.repeats.size; point++) {
                int own = found.repeats.items[point];
                points++;
                rows += own;
                repeatedRows += own > 1 ? own : 0;
                mostRepeats = Math.max(mostRepeats, own);
                if (rows - runStart >= task.runRows()) {
                    endRun();
                }
            }
        }

        private void encode(ShapeNumbers.Layout layout, IntList numbers, double[] metres, OutputStream file)
                throws IOException {
            int bytes = Math.multiplyExact(numbers.size, layout.rowBytes());
            buffer = buffer.length < bytes ? new byte[bytes + bytes / 2] : buffer;
            layout.encode(numbers.items, metres, numbers.size, 0, buffer);
            file.write(buffer, 0, bytes);
        }

        private void endRun() {
            ends.add(new End(points, rows, mostRepeats));
            runStart = rows;
            mostRepeats = 0;
        }

        Result result(DataFile numbers, DataFile repeats) {
            if (rows > runStart) {
                endRun();
            }
            List<Run> runs = Lists.indexed(ends.size() - 1, i -> {
                End start = ends.get(i);
                End end = ends.get(i + 1);
                return new Run(
                        new ShapeNumbers(repeats, ofRepeats, start.points(), end.points() - start.points()),
                        new ShapeNumbers(numbers, ofNumbers, start.rows(), end.rows() - start.rows()),
                        end.mostRepeats());
            });
            MatchCounts counts = new MatchCounts(points - blank, blank, 0, matched, outside);
            return new Result(runs, counts, repeatedRows, !hasGivenUp);
        }
    }
}
