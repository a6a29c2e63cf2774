package dev.millrace.internal.step.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.EventStream;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.KeyedState;
import dev.millrace.internal.udf.StateResetSchedule;
import dev.millrace.internal.udf.StreamRunner;
import dev.millrace.internal.udf.code.ExtensionFactory;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays one slice of time to a stream, and writes the events that it emits.
 *
 * @param arrival when the events become visible, if they can be late
 * @param states those that the slice before left, if there was one
 * @param keepsStates whether a slice may follow
 */
record ReplayEvents(
        ExtensionFactory stream,
        DeclaredColumns declaration,
        InheritedColumns envelope,
        @Nullable ArrivalTime arrival,
        StateResetSchedule restarts,
        Query rows,
        boolean tiesAreInOrder,
        long emitFrom,
        @Nullable DataFile states,
        boolean keepsStates,
        long weight)
        implements Task<ReplayEvents.Result> {
    record Result(WrittenFile block, @Nullable DataFile states) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        StreamRunner<?> replay = context.once(stream, StreamRunner.class, () -> stream.prepare(this::setUp));
        EventSlice slice = EventSlice.load(context, this, replay.sheet());
        replay.begin(slice.stamps(), restarts, emitFrom);
        DataFile left = null;
        if (keepsStates) {
            left = context.writeBytes(".states", later -> playAll(context, replay, slice, later));
        } else {
            try {
                playAll(context, replay, slice, OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw MillraceException.cannot("read from the work folder", e);
            }
        }
        WrittenFile block = write(context, replay, slice);
        replay.release();
        slice.release();
        return new Result(block, left);
    }

    private StreamRunner<?> setUp() throws Exception {
        EventStream<?> instance = stream.create(EventStream.class);
        StreamRunner<?> replay = new StreamRunner<>(instance);
        declaration.check(replay.sheet());
        instance.setUp();
        return replay;
    }

    private <S extends Serializable> void playAll(
            TaskContext context, StreamRunner<S> replay, EventSlice slice, OutputStream later) throws IOException {
        ClassLoader loader = stream.loader();
        try (StateCheckpointFile file = new StateCheckpointFile(states, later)) {
            for (Map.Entry<String, int[]> key : slice.byKey().entrySet()) {
                byte[] saved = file.take(key.getKey());
                int[] events = key.getValue();
                KeyedState<S> before = saved == null
                        ? null
                        : stream.call(() -> KeyedState.<S>fromBytes(saved, loader), this::unstorable);
                KeyedState<S> after = stream.call(
                        () -> replay.play(before, events, 0, events.length),
                        why -> failure(context, slice, replay.sheet().row(), why));
                if (keepsStates) {
                    file.put(key.getKey(), stream.call(after::toBytes, this::unstorable));
                }
            }
            file.finish();
        }
    }

    private WrittenFile write(TaskContext context, StreamRunner<?> replay, EventSlice slice) {
        List<ColumnVector> lanes = new ArrayList<>(replay.sheet().outputs());
        slice.lanes().forEach(lane -> lanes.add(replay.emitted(lane)));
        Map<Column, String> values =
                envelope.values(i -> slice.lanes().get(i).column().sql());
        declaration.writes().forEach(column -> values.put(column, column.sql()));
        List<Column> columns = List.copyOf(values.keySet());
        List<String> items =
                columns.stream().map(column -> column.as(requireNonNull(values.get(column)))).toList();
        return Blocks.write(
                context, new Batch(lanes, replay.sheet().written()), columns, emitted -> emitted.select(items));
    }

    private MillraceException failure(TaskContext context, EventSlice slice, int row, String why) {
        List<Column> shown = Stream.concat(envelope.origin().stream(), envelope.columns().stream())
                .toList();
        return MillraceException.failure(
                stream.name().place(),
                stream.name() + " failed on " + declaration.describeRow(context, slice.rows(), shown, row) + ": " + why
                        + ".");
    }

    private MillraceException unstorable(String why) {
        return MillraceException.failure(
                stream.name().place(),
                "the state of " + stream.name() + " cannot be carried to the next block: " + why
                        + ". Make all that it holds Serializable.");
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long heapBytes() {
        return declaration.heapBytes(weight);
    }
}
