package dev.millrace.time;

import dev.millrace.sql.Times;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** An instant that is found from a row's time, by some moves in turn. */
public record Anchor(List<Move> moves) implements Serializable {
    /** The row's time itself. */
    public static final Anchor NOW = new Anchor(List.of());

    /** Neighbouring shifts become one, so that equal anchors are more often seen to be equal. */
    public Anchor then(Move move) {
        List<Move> all = new ArrayList<>(moves);
        Move next = move;
        if (move instanceof Move.Shift shift && !all.isEmpty() && all.get(all.size() - 1) instanceof Move.Shift last) {
            all.remove(all.size() - 1);
            next = new Move.Shift(Times.plus(last.nanos(), shift.nanos()));
        }
        if (!next.equals(new Move.Shift(0))) {
            all.add(next);
        }
        return new Anchor(List.copyOf(all));
    }

    public Anchor plus(long nanos) {
        return then(new Move.Shift(nanos));
    }

    /** Whether a later time never leads to an earlier instant. */
    public boolean keepsOrder() {
        return moves.stream().noneMatch(Move.Months.class::isInstance);
    }

    public LongUnaryOperator in(ZoneId zone) {
        if (moves.size() <= 1 && moves.stream().allMatch(Move.Shift.class::isInstance)) {
            long nanos = moves.isEmpty() ? 0 : ((Move.Shift) moves.get(0)).nanos();
            return time -> Times.plus(time, nanos);
        }
        Move[] steps = moves.toArray(Move[]::new);
        return time -> {
            long moved = time;
            for (Move step : steps) {
                moved = step.from(moved, zone);
            }
            return moved;
        };
    }

    /** An interval that holds the anchor of every time within another, which is not empty. */
    public Interval from(Interval times, ZoneId zone) {
        Interval moved = times;
        for (Move move : moves) {
            moved = move.from(moved, zone);
        }
        return moved;
    }

    /** SQL for the anchor of a time in nanoseconds. */
    public String from(String nanos, Times times) {
        String moved = nanos;
        for (Move move : moves) {
            moved = move.from(moved, times);
        }
        return moved;
    }
}
