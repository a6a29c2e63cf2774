package dev.millrace.internal.step.features;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for trees of features, late events and the calendar. Every question looks at every event. */
final class TreeOracle {
    /** For a date, {@code time} or {@code known} is the start of the day. */
    record Row(String key, Instant time, Instant known, Double x, boolean flag) {}

    record Table(String name, boolean timeIsDate, boolean hasKnown, boolean knownIsDate, List<Row> rows) {}

    record Length(int amount, String unit) {
        @Override
        public String toString() {
            return amount + unit;
        }
    }

    /** It reads a table, or the series of its one input; or with no function, it is the difference of its inputs. */
    record Spec(
            String name,
            Table table,
            List<Spec> inputs,
            String function,
            boolean keyed,
            boolean filtered,
            Length window,
            Length every,
            Length lag,
            boolean inclusive) {
        boolean isDerived() {
            return function == null;
        }

        boolean hasAggregate() {
            return !function.equals("latest") && !function.equals("clock");
        }

        Stream<Table> tables() {
            return table != null ? Stream.of(table) : inputs.stream().flatMap(Spec::tables);
        }
    }

    /**
     * It is visible after {@code instant}, and from {@code end} on. Either may be missing.
     *
     * @param periodEnd the end of the day or bar that it stands for, if any
     */
    private record Event(
            String key, Instant time, Instant instant, Instant end, Instant periodEnd, Double x, boolean passes) {
        boolean isVisible(Instant at, boolean inclusive) {
            return (instant == null || instant.isBefore(at) || (inclusive && instant.equals(at)))
                    && (end == null || !end.isAfter(at));
        }

        /** It is in a window that starts before this. */
        Instant leavesWith(boolean inclusive) {
            return periodEnd != null ? periodEnd : time.plusNanos(inclusive ? 0 : 1);
        }

        Instant arrival() {
            return instant == null || (end != null && end.isAfter(instant)) ? end : instant;
        }

        Instant firstSeen(boolean inclusive) {
            return isVisible(arrival(), inclusive) ? arrival() : arrival().plusNanos(1);
        }
    }

    /** A change in a feature's value: whether it holds from its instant or after the one before, and what it stands for. */
    private record Change(boolean fromEnd, Instant start) {
        Change and(Change other) {
            return new Change(fromEnd || other.fromEnd, Collections.max(List.of(start, other.start)));
        }
    }

    private final ZoneId zone;
    private final Length halfLife;
    private final Instant horizon;
    private final List<String> keys;
    private final Map<String, List<Event>> series = new HashMap<>();
    private final Map<List<Object>, List<Instant>> passings = new HashMap<>();

    /** @param horizon no question is about a later time */
    TreeOracle(ZoneId zone, Length halfLife, Instant horizon, List<String> keys) {
        this.zone = zone;
        this.halfLife = halfLife;
        this.horizon = horizon;
        this.keys = keys;
    }

    Double value(Spec spec, String key, Instant time) {
        return time == null ? null : value(spec, key, time, false);
    }

    /**
     * A label over [start, start + lookahead).
     *
     * @param wait null for any delay
     */
    Double span(Spec spec, String key, Instant time, Instant start, Length lookahead, Length wait) {
        if (spec.keyed() && key == null) {
            return null;
        }
        Instant end = plus(start, lookahead, 1);
        Instant limit = spanLimit(spec.table(), start, lookahead);
        List<Event> events = events(spec, key).stream()
                .filter(event -> !event.time().isBefore(start) && event.time().isBefore(limit))
                .filter(event -> wait == null || event.isVisible(plus(end, wait, 1), true))
                .toList();
        return aggregate(spec.function(), events, spec.function().equals("clock") ? time : limit);
    }

    /** The end of a span, or over dates, that of the last date which starts in it. n days hold n dates. */
    Instant spanLimit(Table table, Instant start, Length lookahead) {
        Instant end = plus(start, lookahead, 1);
        if (!table.timeIsDate()) {
            return end;
        }
        return lookahead.unit().equals("d")
                ? LocalDate.ofInstant(nextDay(start.minusNanos(1)), zone)
                        .plusDays(lookahead.amount())
                        .atStartOfDay(zone)
                        .toInstant()
                : nextDay(end.minusNanos(1));
    }

    Duration longestDelay(Table table) {
        return table.rows().stream()
                .map(row -> Duration.between(
                        table.timeIsDate() ? nextDay(row.time()) : row.time(),
                        event(table, row).arrival()))
                .reduce(Duration.ZERO, (one, other) -> Collections.max(List.of(one, other)));
    }

    Instant plus(Instant time, Length length, int sign) {
        long amount = (long) sign * length.amount();
        return switch (length.unit()) {
            case "mo", "w", "d" ->
                LocalDateTime.ofInstant(time, zone)
                        .plus(
                                amount,
                                Map.of("mo", ChronoUnit.MONTHS, "w", ChronoUnit.WEEKS, "d", ChronoUnit.DAYS)
                                        .get(length.unit()))
                        .atZone(zone)
                        .withLaterOffsetAtOverlap()
                        .toInstant();
            case "h" -> time.plus(Duration.ofHours(amount));
            default -> time.plusSeconds(amount);
        };
    }

    /** @param justAfter whether the clock shows the nanosecond before */
    private Double value(Spec spec, String key, Instant asked, boolean justAfter) {
        Instant lagged = spec.lag() == null ? asked : plus(asked, spec.lag(), -1);
        Instant time = spec.every() == null ? lagged : floor(lagged, spec.every());
        boolean after = justAfter && spec.every() == null;
        if (spec.isDerived()) {
            Double left = value(spec.inputs().get(0), key, time, after);
            Double right = value(spec.inputs().get(1), key, time, after);
            return left == null ? null : (Double) (left - (right == null ? 0 : right));
        }
        if (spec.keyed() && key == null) {
            return null;
        }

        Instant start = spec.window() != null
                ? plus(time, spec.window(), -1)
                : spec.every() != null && spec.hasAggregate() ? floor(time.minusNanos(1), spec.every()) : Instant.MIN;
        List<Event> seen = events(spec, key).stream()
                .filter(event -> event.isVisible(time, spec.inclusive()))
                .filter(event -> start.isBefore(event.leavesWith(spec.inclusive())))
                .toList();
        return aggregate(spec.function(), seen, after ? time.minusNanos(1) : time);
    }

    private Double aggregate(String function, List<Event> events, Instant time) {
        Double latest = events.isEmpty() ? null : events.get(events.size() - 1).x();
        List<Event> valued = events.stream().filter(event -> event.x() != null).toList();
        List<Double> values = valued.stream().map(Event::x).toList();
        return switch (function) {
            case "latest" -> latest;
            case "clock" ->
                events.isEmpty()
                        ? null
                        : (Double) ((latest == null ? 0 : latest) + Math.floorMod(time.getEpochSecond(), 1000));
            case "rows" -> (Double) (double) events.size();
            case "distinct" ->
                (Double) (double)
                        values.stream().map(value -> value + 0.0).distinct().count();
            case "median" -> quantile(values, 0.5);
            case "quantile" -> quantile(values, 0.25);
            case "ewma" -> fadingMean(valued);
            case "decayed_sum" ->
                (Double) valued.stream()
                        .mapToDouble(event -> event.x() * weight(event, time))
                        .sum();
            case "since_last" ->
                events.stream()
                        .map(event -> Duration.between(event.time(), time).toNanos() / 1e9)
                        .min(Comparator.naturalOrder())
                        .orElse(null);
            case "count_if",
                    "bool_and",
                    "bool_or",
                    "skewness",
                    "kurtosis",
                    "corr",
                    "covar_samp",
                    "regr_intercept",
                    "arg_max",
                    "arg_min" -> statistic(function, values);
            case "drawdown" -> drawdown(values);
            default -> {
                Object result = Oracle.aggregate(function, new ArrayList<>(values));
                yield result == null ? null : (Double) ((Number) result).doubleValue();
            }
        };
    }

    /** The second of a pair is {@code abs(y - 3)}, and a boolean is 0 or 1. */
    private static Double statistic(String function, List<Double> ys) {
        Object result = StatisticsOracle.of(
                function,
                ys.stream().map(BigDecimal::new).toList(),
                ys.stream().map(y -> new BigDecimal(Math.abs(y - 3))).toList());
        if (result instanceof Boolean holds) {
            return holds ? 1.0 : 0.0;
        }
        return result == null ? null : (Double) ((Number) result).doubleValue();
    }

    private static Double quantile(List<Double> values, double fraction) {
        if (values.isEmpty()) {
            return null;
        }
        List<Double> sorted = values.stream().sorted().toList();
        double place = fraction * (sorted.size() - 1);
        double low = sorted.get((int) Math.floor(place));
        return low + (place - Math.floor(place)) * (sorted.get((int) Math.ceil(place)) - low);
    }

    private Double fadingMean(List<Event> events) {
        double sum = 0;
        double total = 0;
        for (Event event : events) {
            double weight = weight(event, events.get(events.size() - 1).time());
            sum += weight * event.x();
            total += weight;
        }
        return events.isEmpty() ? null : (Double) (sum / total);
    }

    private double weight(Event event, Instant at) {
        Duration half = Duration.between(Instant.EPOCH, plus(Instant.EPOCH, halfLife, 1));
        return Math.pow(2, (double) Duration.between(at, event.time()).toNanos() / (double) half.toNanos());
    }

    /** The greatest fall from one value to a later one. */
    private static Double drawdown(List<Double> values) {
        double fall = 0;
        for (int i = 0; i < values.size(); i++) {
            for (int j = i; j < values.size(); j++) {
                fall = Math.max(fall, values.get(i) - values.get(j));
            }
        }
        return values.isEmpty() ? null : (Double) fall;
    }

    /** The events that a feature reads for a key, in time order. */
    private List<Event> events(Spec spec, String key) {
        List<Event> all = spec.table() != null
                ? spec.table().rows().stream()
                        .map(row -> event(spec.table(), row))
                        .toList()
                : series(spec.inputs().get(0));
        return all.stream()
                .filter(event -> (!spec.keyed() || key.equals(event.key())) && (!spec.filtered() || event.passes()))
                .sorted(Comparator.comparing(event -> event.leavesWith(false)))
                .toList();
    }

    private Event event(Table table, Row row) {
        Instant instant = table.timeIsDate() ? null : row.time();
        Instant end = table.timeIsDate() ? nextDay(row.time()) : null;
        if (row.known() != null && table.knownIsDate()) {
            end = end == null || end.isBefore(nextDay(row.known())) ? nextDay(row.known()) : end;
        } else if (row.known() != null) {
            instant = row.known().isAfter(row.time()) ? row.known() : row.time();
            end = null;
        }
        return new Event(
                row.key(),
                row.time(),
                instant,
                end,
                table.timeIsDate() ? nextDay(row.time()) : null,
                row.x(),
                row.flag());
    }

    private List<Event> series(Spec spec) {
        if (!series.containsKey(spec.name())) {
            List<Event> events = new ArrayList<>();
            for (String key : spec.keyed() ? keys : List.of("")) {
                changes(spec, key).forEach((at, change) -> {
                    Double x = value(spec, key, at, isAfterInstants(spec));
                    Instant before = at.minusNanos(1);
                    events.add(new Event(
                            key,
                            isFromEnds(spec) ? change.start() : before,
                            change.fromEnd() ? null : before,
                            change.fromEnd() ? at : null,
                            change.fromEnd() ? at : null,
                            x,
                            x != null && x > 0.123));
                });
            }
            series.put(spec.name(), events);
        }
        return series.get(spec.name());
    }

    /** Each first instant at which a feature can have a new value. */
    private NavigableMap<Instant, Change> changes(Spec spec, String key) {
        NavigableMap<Instant, Change> changes = new TreeMap<>();
        BiConsumer<Instant, Change> add = (at, change) -> changes.merge(at, change, Change::and);
        if (spec.isDerived()) {
            spec.inputs().stream()
                    .filter(input -> input.keyed() == spec.keyed())
                    .forEach(input -> changes(input, key).forEach(add));
            Instant first = changes.isEmpty() ? Instant.MAX : changes.firstKey();
            spec.inputs().stream()
                    .filter(input -> input.keyed() != spec.keyed())
                    .forEach(input -> changes(input, key).tailMap(first, true).forEach(add));
        } else {
            for (Event event : events(spec, key)) {
                Instant seen = event.firstSeen(spec.inclusive());
                add.accept(
                        seen,
                        new Change(
                                seen.equals(event.arrival()),
                                event.firstSeen(false).minusNanos(1)));
                boolean leavesAtAnEnd = spec.inclusive() || event.periodEnd() != null;
                int startsBefore = spec.inclusive() && event.periodEnd() == null ? 0 : 1;
                if (spec.window() != null) {
                    passings(event.leavesWith(spec.inclusive()), spec.window()).stream()
                            .filter(seen::isBefore)
                            .forEach(at -> add.accept(at, new Change(leavesAtAnEnd, at.minusNanos(startsBefore))));
                }
            }
        }
        if (spec.every() != null && !changes.isEmpty()) {
            Instant seen = changes.firstKey();
            changes.clear();
            for (Instant end = floor(horizon, spec.every());
                    !end.isBefore(seen);
                    end = changes.get(end).start()) {
                changes.put(end, new Change(true, floor(end.minusNanos(1), spec.every())));
            }
        }
        if (spec.lag() == null) {
            return changes;
        }
        NavigableMap<Instant, Change> delayed = new TreeMap<>();
        changes.forEach((at, change) -> {
            Duration length = Duration.between(change.start(), at);
            for (Instant later : passings(at, spec.lag())) {
                Instant start = length.toNanos() <= 1
                        ? later.minus(length)
                        : Collections.min(List.of(plus(change.start(), spec.lag(), 1), later.minusNanos(1)));
                delayed.merge(later, new Change(change.fromEnd(), start), Change::and);
            }
        });
        return delayed;
    }

    /**
     * The instants at which the time that lies a length back passes a bound, either way. Clocks and months change only on
     * half hours, so it tries each of those nearby, and each instant that is whole half hours from the obvious one.
     */
    private List<Instant> passings(Instant bound, Length length) {
        return passings.computeIfAbsent(List.of(bound, length), unused -> {
            Instant obvious = plus(bound, length, 1);
            int steps = length.unit().equals("mo") ? 200 : length.unit().matches("[dw]") ? 6 : 0;
            return IntStream.rangeClosed(-steps, steps)
                    .boxed()
                    .flatMap(step -> Stream.of(obvious, obvious.truncatedTo(ChronoUnit.HOURS))
                            .map(near -> near.plusSeconds(1800L * step)))
                    .filter(at -> plus(at, length, -1).isBefore(bound)
                            != plus(at.minusNanos(1), length, -1).isBefore(bound))
                    .distinct()
                    .toList();
        });
    }

    private static boolean isFromEnds(Spec spec) {
        Table table = spec.table();
        return spec.every() != null
                || spec.inclusive()
                || (table != null
                        ? table.timeIsDate() && (!table.hasKnown() || table.knownIsDate())
                        : spec.inputs().stream().allMatch(TreeOracle::isFromEnds));
    }

    private static boolean isAfterInstants(Spec spec) {
        Table table = spec.table();
        return spec.every() == null
                && !spec.inclusive()
                && (table != null
                        ? !table.timeIsDate() && !(table.hasKnown() && table.knownIsDate())
                        : spec.inputs().stream().allMatch(TreeOracle::isAfterInstants));
    }

    private Instant nextDay(Instant start) {
        return LocalDate.ofInstant(start, zone).plusDays(1).atStartOfDay(zone).toInstant();
    }

    private Instant floor(Instant time, Length period) {
        LocalDate day = LocalDate.ofInstant(time, zone);
        long seconds = period.amount() * (period.unit().equals("h") ? 3600L : 1);
        return switch (period.unit()) {
            case "mo" -> day.withDayOfMonth(1).atStartOfDay(zone).toInstant();
            case "w" ->
                day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY))
                        .atStartOfDay(zone)
                        .toInstant();
            case "d" ->
                day.minusDays(Math.floorMod(day.toEpochDay(), period.amount()))
                        .atStartOfDay(zone)
                        .toInstant();
            default -> Instant.ofEpochSecond(Math.floorDiv(time.getEpochSecond(), seconds) * seconds);
        };
    }
}
