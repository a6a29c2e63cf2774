package dev.millrace.internal.sql;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The offsets of a zone as arrays, which are far quicker to search than its rules. Times are seconds since the epoch, and
 * the eras between two clock changes are numbered from 0.
 */
public final class ZoneOffsets {
    /** Further from the epoch than any time in nanoseconds, even once it is moved by the longest duration. */
    private static final long LIMIT = 20_000_000_000L;

    /** The calendar, and so each rule for summer time, repeats after 400 years. */
    private static final long CYCLE = 146_097L * 86_400;

    /** Local times from here on are looked up a whole number of cycles earlier. */
    private static final long END = Instant.parse("2600-01-01T00:00:00Z").getEpochSecond();

    private static final Map<ZoneId, ZoneOffsets> KNOWN = new ConcurrentHashMap<>();

    /**
     * The local times from {@code start} up to but not including {@code end}. Those that the clocks skipped have the offset
     * from before the change, and so move forward.
     *
     * @param earlier the offset in seconds when the clocks first showed them
     * @param later the offset when the clocks last showed them
     */
    public record Period(long start, long end, long earlier, long later) {
        public boolean holds(long local) {
            return start <= local && local < end;
        }

        public boolean isRepeated() {
            return earlier != later;
        }
    }

    private final long[] starts;
    private final long[] localStarts;
    private final long[] offsets;

    private ZoneOffsets(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        Instant first = Instant.ofEpochSecond(-LIMIT);
        List<ZoneOffsetTransition> changes = Stream.iterate(
                        rules.nextTransition(first),
                        change -> change != null && change.toEpochSecond() < LIMIT,
                        change -> rules.nextTransition(change.getInstant()))
                .toList();
        starts = new long[changes.size() + 2];
        offsets = new long[starts.length];
        starts[0] = -LIMIT;
        offsets[0] = rules.getOffset(first).getTotalSeconds();
        for (int i = 0; i < changes.size(); i++) {
            starts[i + 1] = changes.get(i).toEpochSecond();
            offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds();
        }
        starts[starts.length - 1] = LIMIT;
        localStarts = new long[starts.length];
        Arrays.setAll(localStarts, era -> starts[era] + offsets[era]);
    }

    public static ZoneOffsets of(ZoneId zone) {
        return KNOWN.computeIfAbsent(zone, ZoneOffsets::new);
    }

    public int eraAt(long second) {
        return lastNotAfter(starts, second);
    }

    /** A local time that is repeated belongs to the later era, and one that is skipped to the earlier. */
    public int eraAtLocal(long localSecond) {
        return lastNotAfter(localStarts, localSecond);
    }

    public long start(int era) {
        return starts[era];
    }

    public long localStart(int era) {
        return localStarts[era];
    }

    public long offset(int era) {
        return offsets[era];
    }

    /** The period that gives a local time its offsets. For a very distant time, it is one that does not hold that time. */
    public Period at(long localSecond) {
        long local =
                localSecond < END ? Math.max(localSecond, localStarts[0]) : END - CYCLE + (localSecond - END) % CYCLE;
        int era = eraAtLocal(local);
        long before = offsets[Math.max(0, era - 1)];
        long repeatsUntil = Math.max(localStarts[era], starts[era] + before);
        return local < repeatsUntil
                ? new Period(localStarts[era], repeatsUntil, before, offsets[era])
                : new Period(repeatsUntil, Math.min(END, localStarts[era + 1]), offsets[era], offsets[era]);
    }

    /** Whether the clocks showed any time from {@code first} to {@code last} twice. */
    public boolean repeatsAny(long first, long last) {
        Period period = at(first);
        while (!period.isRepeated() && period.end() <= last && period.end() < END) {
            period = at(period.end());
        }
        return period.isRepeated() || last >= END;
    }

    private static int lastNotAfter(long[] ascending, long value) {
        int found = Arrays.binarySearch(ascending, value);
        return found >= 0 ? found : -found - 2;
    }
}
