package dev.millrace.features;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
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

    /** It is visible after {@code instant}, and from {@code end} on. Either may be missing. */
    private record Event(String key, Instant time, Instant instant, Instant end, Double x, boolean passes) {
        boolean isVisible(Instant at, boolean inclusive) {
            return (instant == null || instant.isBefore(at) || (inclusive && instant.equals(at)))
                    && (end == null || !end.isAfter(at));
        }

        Instant arrival() {
            return instant == null || (end != null && end.isAfter(instant)) ? end : instant;
        }
    }

    private final ZoneId zone;
    private final Length halfLife;
    private final Instant horizon;
    private final List<String> keys;
    private final Map<String, List<Event>> series = new HashMap<>();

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

    /** A label over a span of its own. */
    Double span(Spec spec, String key, Instant time, Length lookahead, boolean ownEvents) {
        if (time == null || (spec.keyed() && key == null)) {
            return null;
        }
        Instant end = plus(time, lookahead, 1);
        List<Event> events = events(spec, key).stream()
                .filter(event -> ownEvents
                        ? event.time().isAfter(time) && !event.time().isAfter(end)
                        : !event.time().isBefore(time) && event.time().isBefore(end))
                .toList();
        return aggregate(spec.function(), events, time);
    }

    Instant plus(Instant time, Length length, int sign) {
        long amount = (long) sign * length.amount();
        return switch (length.unit()) {
            case "mo" ->
                LocalDateTime.ofInstant(time, zone)
                        .plusMonths(amount)
                        .atZone(zone)
                        .withLaterOffsetAtOverlap()
                        .toInstant();
            case "w" -> time.plus(Duration.ofDays(7 * amount));
            case "d" -> time.plus(Duration.ofDays(amount));
            case "h" -> time.plus(Duration.ofHours(amount));
            default -> time.plusSeconds(amount);
        };
    }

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
        boolean inclusive = spec.inclusive() || after;
        Instant start = spec.window() != null
                ? plus(time, spec.window(), -1)
                : spec.every() != null && spec.hasAggregate() ? floor(time.minusNanos(1), spec.every()) : Instant.MIN;
        List<Event> seen = events(spec, key).stream()
                .filter(event -> event.isVisible(time, inclusive))
                .filter(event ->
                        inclusive ? event.time().isAfter(start) : !event.time().isBefore(start))
                .toList();
        return aggregate(spec.function(), seen, time);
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
            case "drawdown" -> drawdown(values);
            default -> {
                Object result = Oracle.aggregate(function, new ArrayList<>(values));
                yield result == null ? null : (Double) ((Number) result).doubleValue();
            }
        };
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
            double age = (double)
                    Duration.between(event.time(), events.get(events.size() - 1).time())
                            .toNanos();
            double weight = Math.pow(
                    2,
                    -age
                            / (double) Duration.between(Instant.EPOCH, plus(Instant.EPOCH, halfLife, 1))
                                    .toNanos());
            sum += weight * event.x();
            total += weight;
        }
        return events.isEmpty() ? null : (Double) (sum / total);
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
                .sorted(Comparator.comparing(Event::time))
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
        return new Event(row.key(), row.time(), instant, end, row.x(), row.flag());
    }

    private List<Event> series(Spec spec) {
        if (!series.containsKey(spec.name())) {
            List<Event> events = new ArrayList<>();
            boolean fromEnds = isFromEnds(spec);
            for (String key : spec.keyed() ? keys : List.of("")) {
                beats(spec, key).forEach((at, start) -> {
                    Double x = value(spec, key, at, !fromEnds);
                    events.add(new Event(
                            key,
                            fromEnds ? start : at,
                            fromEnds ? null : at,
                            fromEnds ? at : null,
                            x,
                            x != null && x > 0.123));
                });
            }
            events.sort(Comparator.comparing(Event::arrival));
            series.put(spec.name(), events);
        }
        return series.get(spec.name());
    }

    /** Each instant at which an event of a feature becomes visible, with the start of what it stands for. */
    private NavigableMap<Instant, Instant> beats(Spec spec, String key) {
        NavigableMap<Instant, Instant> beats = new TreeMap<>();
        if (spec.isDerived()) {
            spec.inputs().stream()
                    .filter(input -> input.keyed() == spec.keyed())
                    .forEach(input ->
                            beats(input, key).forEach((at, start) -> beats.merge(at, start, TreeOracle::later)));
            Instant first = beats.isEmpty() ? Instant.MAX : beats.firstKey();
            spec.inputs().stream()
                    .filter(input -> input.keyed() != spec.keyed())
                    .forEach(input -> beats(input, key)
                            .tailMap(first, true)
                            .forEach((at, start) -> beats.merge(at, start, TreeOracle::later)));
        } else {
            events(spec, key)
                    .forEach(event -> beats.put(event.arrival(), event.arrival().minusNanos(1)));
        }
        if (spec.every() != null && !beats.isEmpty()) {
            Instant seen = beats.firstKey().plusNanos(spec.inclusive() || readsEnds(spec) ? 0 : 1);
            beats.clear();
            for (Instant end = floor(horizon, spec.every()); !end.isBefore(seen); end = beats.get(end)) {
                beats.put(end, floor(end.minusNanos(1), spec.every()));
            }
        }
        if (spec.lag() == null) {
            return beats;
        }
        NavigableMap<Instant, Instant> delayed = new TreeMap<>();
        beats.forEach((at, start) -> {
            Instant end = plus(at, spec.lag(), 1);
            delayed.merge(
                    end, Collections.min(List.of(plus(start, spec.lag(), 1), end.minusNanos(1))), TreeOracle::later);
        });
        return delayed;
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private static boolean isFromEnds(Spec spec) {
        return spec.every() != null || readsEnds(spec);
    }

    private static boolean readsEnds(Spec spec) {
        Table table = spec.table();
        return table != null
                ? table.timeIsDate() && (!table.hasKnown() || table.knownIsDate())
                : spec.inputs().stream().allMatch(TreeOracle::isFromEnds);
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
