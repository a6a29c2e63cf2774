package dev.millrace.rows;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.EventStream;
import dev.millrace.api.Events;
import dev.millrace.duck.Chunk;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Shows a stream the events of one key after another, and collects those that it emits. */
public final class Replay<S extends Serializable> {
    private final EventStream<S> stream;
    private final Sheet sheet = new Sheet();
    private final Restarts restarts;
    private final EventStream.Handler<S> handler;
    private final Lane emittedKnown = new Lane(new Field("known_at", Kind.INSTANT));

    private Lane times = new Lane(new Field("time", Kind.INSTANT));
    private @Nullable Lane orders;
    private @Nullable Lane knowns;
    private long emitFrom;
    private int[] causes = new int[0];

    private long known;
    private boolean endsMessage;
    private boolean warmingUp;

    public Replay(EventStream<S> stream) {
        this.stream = stream;
        this.restarts = Restarts.of(stream.lookback());
        this.handler = stream.declare(sheet, new Current());
        sheet.seal();
    }

    public Sheet sheet() {
        return sheet;
    }

    public Restarts restarts() {
        return restarts;
    }

    /** Starts on the rows in the sheet. Those before {@code emitFrom}, which is a restart, only warm the state up. */
    public void begin(Stamps stamps, long emitFrom) {
        this.times = stamps.time();
        this.orders = stamps.order().orElse(null);
        this.knowns = stamps.known().orElse(null);
        this.emitFrom = emitFrom;
    }

    /**
     * Plays some of a key's events: at least one, and whole instants. If it throws, the sheet is at the row to blame.
     *
     * @param before what is carried from the events before {@code from}, if there were any
     * @param rows the key's rows, in order
     */
    public Recall<S> play(@Nullable Recall<S> before, int[] rows, int from, int to) throws Exception {
        S state = before == null ? null : before.state();
        long restart = before == null ? 0 : before.restart();
        known = before == null ? Long.MIN_VALUE : before.known();
        for (int next = from; next < to; ) {
            long time = times.word(rows[next]);
            long due = restarts.latest(Math.max(time, emitFrom));
            if (state == null || due != restart) {
                restart = due;
                state = warmedUp(rows, next, restarts.horizon(restart));
            }
            warmingUp = time < emitFrom;
            next = playMessage(state, rows, next, to);
        }
        return new Recall<>(requireNonNull(state), restart, known);
    }

    private S warmedUp(int[] rows, int end, long horizon) throws Exception {
        sheet.moveTo(rows[end]);
        S state = requireNonNull(stream.newState(), "newState() returned null");
        known = Long.MIN_VALUE;
        warmingUp = true;
        int next = end;
        while (next > 0 && times.word(rows[next - 1]) >= horizon) {
            next--;
        }
        while (next < end) {
            next = playMessage(state, rows, next, end);
        }
        return state;
    }

    /** Plays the events of equal time and order that start at {@code first}, and returns where they end. */
    private int playMessage(S state, int[] rows, int first, int limit) throws Exception {
        int end = first + 1;
        while (end < limit
                && times.isSame(rows[first], rows[end])
                && (orders == null || orders.isSame(rows[first], rows[end]))) {
            end++;
        }
        // Even the first event of a message is told whether others follow, so it is known only when they all are.
        for (int i = first; knowns != null && i < end; i++) {
            known = Math.max(known, knowns.word(rows[i]));
        }
        for (int i = first; i < end; i++) {
            sheet.moveTo(rows[i]);
            endsMessage = i == end - 1;
            handler.handle(state);
            sheet.clearRow();
        }
        return end;
    }

    /** For each emitted event, the row that was being handled. */
    public int[] causes() {
        return Arrays.copyOf(causes, sheet.written());
    }

    /** For each emitted event, when all that it may depend on was known. */
    public Lane emittedKnown() {
        return emittedKnown;
    }

    /** Forgets all the rows, and frees their memory. */
    public void release() {
        sheet.release();
        emittedKnown.release();
        causes = new int[0];
    }

    private final class Current implements Events {
        @Override
        public long nanos() {
            return times.word(sheet.row());
        }

        @Override
        public boolean endsMessage() {
            return endsMessage;
        }

        @Override
        public void emit() {
            if (warmingUp) {
                sheet.clearRow();
                return;
            }
            int index = sheet.written();
            if (index == causes.length) {
                causes = Arrays.copyOf(causes, Math.max(Chunk.MOST_ROWS, 2 * index));
            }
            causes[index] = sheet.row();
            if (knowns != null) {
                emittedKnown.reserve(index + 1);
                emittedKnown.setWord(index, known);
            }
            sheet.keepRow();
        }
    }
}
