package dev.millrace.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.plan.Span;
import dev.millrace.sql.Query;
import dev.millrace.sql.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;

/**
 * The multiples of a period, numbered from the epoch. Days, weeks, months and years follow the calendar of the zone, with
 * weeks from Monday; shorter periods count from the Unix epoch.
 */
record Multiples(Span period, ZoneId zone) {
    private static final LocalDate MONDAY_BEFORE_EPOCH = LocalDate.of(1969, 12, 29);

    /** The instant of a multiple, in nanoseconds. */
    long at(long index) {
        return period.unit().isDateBased()
                ? Times.nanos(origin().plus(index * period.amount(), period.unit())
                        .atStartOfDay(zone)
                        .toInstant())
                : Times.nanos(Instant.EPOCH.plus(index * period.amount(), period.unit()));
    }

    /** The first multiple at or after an instant. */
    long firstFrom(long nanos) {
        long index = Math.floorDiv(
                        nanos,
                        period.unit()
                                .getDuration()
                                .multipliedBy(period.amount())
                                .toNanos())
                - 1;
        while (at(index) < nanos) {
            index++;
        }
        return index;
    }

    /** The multiples [from, to), as microseconds in the column {@code micros}. */
    Query list(long from, long to) {
        if (!period.unit().isDateBased()) {
            return Query.of("SELECT i * {} AS micros FROM range({}, {}) t(i)", period.nanos() / 1000, from, to);
        }
        // Where a zone skipped a whole day, two multiples are the same instant.
        String micros = LongStream.range(from, to)
                .filter(index -> at(index) < at(index + 1))
                .mapToObj(index -> Long.toString(at(index) / 1000))
                .collect(joining(", "));
        return Query.of("SELECT unnest([{}]::BIGINT[]) AS micros", micros);
    }

    private LocalDate origin() {
        return period.unit() == ChronoUnit.WEEKS ? MONDAY_BEFORE_EPOCH : LocalDate.EPOCH;
    }
}
