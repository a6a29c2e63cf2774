package dev.millrace.internal.udf;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.EventStream;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows a stream the events of one key after another, and collects those that it emits. */
public final class StreamRunner<S extends Serializable> {
    private final EventStream<S> stream;
    private final RowCursor sheet = new RowCursor();
    private final EventStream.Handler<S> handler;

    /** The positions of the emitted events, by number, that do not have those of their causes. */
    private final Map<Integer, EventPosition> moved = new HashMap<>();

    private StateResetSchedule restarts;
    private ColumnVector times = new ColumnVector(new Column("time", SqlType.BIGINT));
    private EventTimeColumns stamps = new EventTimeColumns(times, Optional.empty(), Optional.empty(), List.of());
    private ColumnVector[] sorting = new ColumnVector[0];
    private long emitFrom;
    private int[] causes = new int[0];

    private boolean endsMessage;
    private boolean warmingUp;

    public StreamRunner(EventStream<S> stream) {
        this.stream = stream;
        this.restarts = StateResetSchedule.of(stream.lookback());
        this.handler = stream.declare(sheet, new Current());
        sheet.seal();
    }

    public RowCursor sheet() {
        return sheet;
    }

    /** Those that the stream's lookback asks for, until {@link #begin} gives others. */
    public StateResetSchedule restarts() {
        return restarts;
    }

    /** Starts on the rows in the sheet. Those before {@code emitFrom}, which is a restart, only warm the state up. */
    public void begin(EventTimeColumns stamps, StateResetSchedule restarts, long emitFrom) {
        this.stamps = stamps;
        this.times = stamps.time();
        this.sorting = stamps.sorting().toArray(ColumnVector[]::new);
        this.restarts = restarts;
        this.emitFrom = emitFrom;
    }

    /**
     * Plays some of a key's events: at least one, and whole instants. If it throws, the sheet is at the row to blame.
     *
     * @param before what is carried from the events before {@code from}, if there were any
     * @param rows the key's rows, in order
     */
    public KeyedState<S> play(@Nullable KeyedState<S> before, int[] rows, int from, int to) throws Exception {
        S state = before == null ? null : before.state();
        long restart = before == null ? 0 : before.restart();
        for (int next = from; next < to; ) {
            long time = times.getLong(rows[next]);
            long due = restarts.latest(Math.max(time, emitFrom));
            if (state == null || due != restart) {
                restart = due;
                state = warmedUp(rows, next, restarts.horizon(restart));
            }
            warmingUp = time < emitFrom;
            next = playMessage(state, rows, next, to);
        }
        return new KeyedState<>(requireNonNull(state), restart);
    }

    private S warmedUp(int[] rows, int end, long horizon) throws Exception {
        sheet.moveTo(rows[end]);
        S state = requireNonNull(stream.newState(), "newState() returned null");
        warmingUp = true;
        int next = end;
        while (next > 0 && times.getLong(rows[next - 1]) >= horizon) {
            next--;
        }
        while (next < end) {
            next = playMessage(state, rows, next, end);
        }
        return state;
    }

    /** Plays the message that starts at {@code first}, and returns where it ends. */
    private int playMessage(S state, int[] rows, int first, int limit) throws Exception {
        int end = first + 1;
        while (end < limit && isSameMessage(rows[first], rows[end])) {
            end++;
        }
        for (int i = first; i < end; i++) {
            sheet.moveTo(rows[i]);
            endsMessage = i == end - 1;
            handler.handle(state);
            sheet.clearRow();
        }
        return end;
    }

    private boolean isSameMessage(int row, int other) {
        for (ColumnVector lane : sorting) {
            if (!lane.isSame(row, other)) {
                return false;
            }
        }
        return true;
    }

    /** The value that each emitted event takes from a lane of the events that were played. */
    public ColumnVector emitted(ColumnVector played) {
        ColumnVector lane = played.gather(Arrays.copyOf(causes, sheet.written()));
        if (played.equals(times)) {
            moved.forEach((index, position) -> lane.setLong(index, position.time()));
        } else if (stamps.order().equals(Optional.of(played))) {
            moved.forEach((index, position) -> lane.set(index, position.order()));
        }
        return lane;
    }

    /** Forgets all the rows, and frees their memory. */
    public void release() {
        sheet.release();
        moved.clear();
        causes = new int[0];
    }

    private final class Current implements PositionedEvents {
        @Override
        public long nanos() {
            return times.getLong(sheet.row());
        }

        @Override
        public boolean endsMessage() {
            return endsMessage;
        }

        @Override
        public EventPosition position() {
            return stamps.position(sheet.row());
        }

        @Override
        public void emitAt(EventPosition position) {
            if (!warmingUp && position().isBefore(position)) {
                moved.put(sheet.written(), position);
            }
            emit();
        }

        @Override
        public void emit() {
            if (warmingUp) {
                sheet.clearRow();
                return;
            }
            int index = sheet.written();
            if (index == causes.length) {
                causes = Arrays.copyOf(causes, Math.max(DataChunk.MAX_ROWS, 2 * index));
            }
            causes[index] = sheet.row();
            sheet.keepRow();
        }
    }
}
