package dev.millrace.internal.plan.time;

import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** An instant relative to a row's time, such as the start of its window, as a sequence of shifts. */
public record WindowBound(List<TimeShift> shifts) implements Serializable {
    /** The row's time itself. */
    public static final WindowBound NOW = new WindowBound(List.of());

    /** Adds a shift. Neighbouring fixed shifts become one, so that equivalent bounds are more often equal. */
    public WindowBound then(TimeShift step) {
        List<TimeShift> all = new ArrayList<>(shifts);
        TimeShift next = step;
        if (step instanceof TimeShift.Shift shift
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
        return !shifts.isEmpty() && shifts.get(shifts.size() - 1).equals(PeriodMultiples.DAYS);
    }

    /** Whether a later time is sure never to lead to an earlier instant. */
    public boolean keepsOrder(ZoneId zone) {
        return shifts.stream()
                .allMatch(step ->
                        step instanceof PeriodMultiples || step.fixedShift(zone).isPresent());
    }

    /** Finds the bounds of many times in turn, on one thread. */
    public LongUnaryOperator in(ZoneId zone) {
        WindowBound merged = NOW;
        for (TimeShift step : shifts) {
            OptionalLong shift = step.fixedShift(zone);
            merged = shift.isPresent() ? merged.plus(shift.getAsLong()) : merged.then(step);
        }
        return merged.shifts.stream()
                .map(step -> step.in(zone))
                .reduce(LongUnaryOperator::andThen)
                .orElseGet(() -> new TimeShift.Shift(0).in(zone));
    }

    /** The times whose bound is after an instant, as intervals that are in order and apart. */
    public List<Interval> timesPast(long instant, ZoneId zone) {
        return Interval.union(timesPast(instant, Interval.ALL, zone));
    }

    private Stream<Interval> timesPast(long instant, Interval times, ZoneId zone) {
        Interval bounds = from(times, zone);
        if (bounds.last() <= instant) {
            return Stream.empty();
        }
        return bounds.start() > instant || times.isInstant()
                ? Stream.of(times)
                : times.halves().stream().flatMap(half -> timesPast(instant, half, zone));
    }

    /** An interval that holds the bound of every time within another, which is not empty. */
    public Interval from(Interval times, ZoneId zone) {
        Interval moved = times;
        for (TimeShift step : shifts) {
            moved = step.from(moved, zone);
        }
        return moved;
    }

    /** SQL for the bound of a time in nanoseconds. */
    public String from(String nanos, TimeSql times) {
        String moved = nanos;
        for (TimeShift step : shifts) {
            moved = step.from(moved, times);
        }
        return moved;
    }
}
