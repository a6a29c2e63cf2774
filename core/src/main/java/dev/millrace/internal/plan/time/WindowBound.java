package dev.millrace.internal.plan.time;

import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** An instant that is found from a row's time, by some moves in turn. */
public record WindowBound(List<TimeShift> moves) implements Serializable {
    /** The row's time itself. */
    public static final WindowBound NOW = new WindowBound(List.of());

    /** Neighbouring shifts become one, so that equal anchors are more often seen to be equal. */
    public WindowBound then(TimeShift move) {
        List<TimeShift> all = new ArrayList<>(moves);
        TimeShift next = move;
        if (move instanceof TimeShift.Shift shift
                && !all.isEmpty()
                && all.get(all.size() - 1) instanceof TimeShift.Shift last) {
            all.remove(all.size() - 1);
            next = new TimeShift.Shift(TimeSql.plus(last.nanos(), shift.nanos()));
        }
        if (!next.equals(new TimeShift.Shift(0))) {
            all.add(next);
        }
        return new WindowBound(List.copyOf(all));
    }

    public WindowBound plus(long nanos) {
        return then(new TimeShift.Shift(nanos));
    }

    public boolean isStartOfDay() {
        return !moves.isEmpty() && moves.get(moves.size() - 1).equals(PeriodMultiples.DAYS);
    }

    /** Whether a later time is sure never to lead to an earlier instant. */
    public boolean keepsOrder(ZoneId zone) {
        return moves.stream()
                .allMatch(move ->
                        move instanceof PeriodMultiples || move.fixedShift(zone).isPresent());
    }

    /** Finds the anchors of many times in turn, on one thread. */
    public LongUnaryOperator in(ZoneId zone) {
        WindowBound merged = NOW;
        for (TimeShift move : moves) {
            OptionalLong shift = move.fixedShift(zone);
            merged = shift.isPresent() ? merged.plus(shift.getAsLong()) : merged.then(move);
        }
        return merged.moves.stream()
                .map(move -> move.in(zone))
                .reduce(LongUnaryOperator::andThen)
                .orElseGet(() -> new TimeShift.Shift(0).in(zone));
    }

    /** The times whose anchor is after an instant, as intervals that are in order and apart. */
    public List<Interval> timesPast(long instant, ZoneId zone) {
        return Interval.union(timesPast(instant, Interval.ALL, zone));
    }

    private Stream<Interval> timesPast(long instant, Interval times, ZoneId zone) {
        Interval anchors = from(times, zone);
        if (anchors.last() <= instant) {
            return Stream.empty();
        }
        return anchors.start() > instant || times.isInstant()
                ? Stream.of(times)
                : times.halves().stream().flatMap(half -> timesPast(instant, half, zone));
    }

    /** An interval that holds the anchor of every time within another, which is not empty. */
    public Interval from(Interval times, ZoneId zone) {
        Interval moved = times;
        for (TimeShift move : moves) {
            moved = move.from(moved, zone);
        }
        return moved;
    }

    /** SQL for the anchor of a time in nanoseconds. */
    public String from(String nanos, TimeSql times) {
        String moved = nanos;
        for (TimeShift move : moves) {
            moved = move.from(moved, times);
        }
        return moved;
    }
}
