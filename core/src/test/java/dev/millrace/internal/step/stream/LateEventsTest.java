package dev.millrace.internal.step.stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.result.AuditFindings;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Streams over tables with {@code known_at}. */
public class LateEventsTest extends ProjectTest {
    private static final ZoneId ZONE = ZoneId.of("America/Chicago");

    /**
     * Emits the ids in its state that are no older than {@code keep} before the current event, in the order in which it
     * got them, and a dot if the message ends.
     */
    private static final String SEEN = """
            record Seen(Optional<Duration> needs, Duration keep) implements EventStream<ArrayList<long[]>> {
              public Lookback lookback() { return needs.map(Lookback::of).orElse(Lookback.ALL); }
              public ArrayList<long[]> newState() { return new ArrayList<>(); }
              public Handler<ArrayList<long[]>> declare(Columns columns, Events events) {
                In.OfLong id = columns.readLong("id");
                Out.OfText trail = columns.writeText("trail");
                return seen -> {
                  seen.add(new long[] {events.nanos(), id.get()});
                  trail.set(String.join("", seen.stream().filter(old -> old[0] >= events.nanos() - keep.toNanos())
                      .map(old -> "_" + old[1]).toList()) + (events.endsMessage() ? "." : ""));
                  events.emit();
                };
              }
            }""";

    private static final String ALL = "keep: 9999h";

    /** A timestamp, or a date with the instant at which it starts. */
    private record Stamp(Instant start, boolean isDate) {
        static Stamp of(Instant instant, boolean isDate) {
            return new Stamp(
                    isDate
                            ? LocalDate.ofInstant(instant, ZONE)
                                    .atStartOfDay(ZONE)
                                    .toInstant()
                            : instant,
                    isDate);
        }

        /** When a feature that is not inclusive first sees what has this stamp alone. */
        Instant passed() {
            return isDate ? start.atZone(ZONE).plusDays(1).toInstant() : start.plusNanos(1);
        }

        String text() {
            return isDate
                    ? LocalDate.ofInstant(start, ZONE).toString()
                    : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(OffsetDateTime.ofInstant(start, ZONE));
        }
    }

    private record Event(int id, String key, Stamp time, int order, Optional<Stamp> known) {
        /** The manual's table of when an event is visible. */
        Instant visible() {
            if (known.isEmpty()) {
                return time.passed();
            }
            Instant own = known.get().isDate() ? time.passed() : time.start().plusNanos(1);
            return own.isAfter(known.get().passed()) ? own : known.get().passed();
        }

        String stamps() {
            return key + "," + time.text() + "," + order + ","
                    + known.map(Stamp::text).orElse("");
        }

        boolean isInMessageOf(Event other) {
            return time.equals(other.time) && order == other.order && visible().equals(other.visible());
        }
    }

    private record Emitted(Event event, String trail) {}

    private record Lookback(String params, BiPredicate<Event, Event> shows) {}

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 4));
    }

    /** Events around a clock change, often at midnight. Each four seeds give each mix of dates and timestamps. */
    private List<Event> randomEvents(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Event> events = new ArrayList<>();
        for (int id = 0; id < 48; id++) {
            int slot = random.nextInt(24);
            int delay = random.nextInt(5) == 0 ? random.nextInt(30) : random.nextInt(-2, 4);
            events.add(new Event(
                    id,
                    "k" + random.nextInt(2),
                    Stamp.of(instant(slot), seed % 2 == 1),
                    random.nextInt(2),
                    random.nextInt(4) == 0
                            ? Optional.empty()
                            : Optional.of(Stamp.of(instant(slot + delay), seed % 4 >= 2))));
        }
        for (int file = 0; file < 2; file++) {
            project.file(
                    "data" + file + ".csv",
                    events.subList(24 * file, 24 * file + 24).stream()
                            .map(event -> event.id() + "," + event.stamps())
                            .collect(joining("\n", "id,k,ts,seq,seen\n", "\n")));
        }
        return events;
    }

    private static Instant instant(int slot) {
        return LocalDate.of(2024, 3, 4)
                .atStartOfDay()
                .plusHours(12L * slot)
                .atZone(ZONE)
                .toInstant();
    }

    /** @param shows whether the first event is in the trail of the second, if it was played no later */
    private static List<Emitted> naiveReplay(List<Event> events, BiPredicate<Event, Event> shows) {
        List<Event> played = events.stream()
                .sorted(Comparator.comparing(Event::visible)
                        .thenComparing(event -> event.time().start())
                        .thenComparingInt(Event::order))
                .toList();
        List<Emitted> emitted = new ArrayList<>();
        for (int i = 0; i < played.size(); i++) {
            Event now = played.get(i);
            String trail = played.subList(0, i + 1).stream()
                    .filter(old -> old.key().equals(now.key()) && shows.test(old, now))
                    .map(old -> "_" + old.id())
                    .collect(joining());
            boolean goesOn = played.subList(i + 1, played.size()).stream()
                    .anyMatch(next -> next.key().equals(now.key()) && next.isInMessageOf(now));
            emitted.add(new Emitted(now, trail + (goesOn ? "" : ".")));
        }
        return emitted;
    }

    private Project stream(String params, String rest) {
        return project.java("Seen", SEEN).pipeline("""
                timezone: America/Chicago
                code: [src/]
                tables:
                  events: {read: 'data*.csv', time: ts, key: k, order: seq, known_at: seen}
                  trails: {from: events, steps: [stream: {class: Seen, params: {%s}}]}
                """.formatted(params) + rest);
    }

    private Project stream(String params) {
        return stream(params, "  result: {from: trails, write: out/result.csv}\n");
    }

    private void runGives(long blockRows, String header, Stream<String> rows) {
        project.run(blockRows);
        assertThat(project.lines("out/result.csv"))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Stream.of(header), rows).toList());
    }

    private void passesAudit(String column) {
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            AuditFindings findings = runner.audit("result", 4);
            assertThat(findings.passed()).as(findings.toString()).isTrue();
            assertThat(findings.sound()).contains(column);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachLookbackShowsTheEventsAsTheyBecameVisible(long seed) {
        List<Event> events = randomEvents(seed);
        for (Lookback lookback : List.of(
                new Lookback(ALL, (old, now) -> true),
                new Lookback(ALL + ", needs: 0s", (old, now) -> old.time().equals(now.time())),
                new Lookback(
                        "keep: 12h, needs: 12h",
                        (old, now) ->
                                !old.time().start().isBefore(now.time().start().minusSeconds(12 * 3600))))) {
            stream(lookback.params());
            List<Emitted> expected = naiveReplay(events, lookback.shows());
            for (long blockRows : new long[] {Project.DEFAULT, 7 + seed}) {
                runGives(
                        blockRows,
                        "k,ts,seq,seen,trail",
                        expected.stream().map(row -> row.event().stamps() + "," + row.trail()));
            }
            passesAudit("trail");
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFeatureSeesTheEmittedEventsThatAreVisible(long seed) {
        List<Emitted> emitted = naiveReplay(randomEvents(seed), (old, now) -> true);
        StringBuilder asking = new StringBuilder("k,slot,asked\n");
        List<String> expected = new ArrayList<>();
        for (int slot = 0; slot < 40; slot++) {
            Instant asked = instant(slot);
            String key = "k" + slot / 2 % 2;
            asking.append(key + "," + slot + "," + asked + "\n");
            List<Emitted> visible = emitted.stream()
                    .filter(row -> row.event().key().equals(key)
                            && !row.event().visible().isAfter(asked))
                    .sorted(Comparator.comparing(
                                    (Emitted row) -> row.event().time().start())
                            .thenComparingInt(row -> row.event().order()))
                    .toList();
            expected.add(slot + "," + visible.size() + ","
                    + (visible.isEmpty() ? "" : visible.get(visible.size() - 1).trail()));
        }
        stream(ALL, """
                  result:
                    read: asking.csv
                    time: asked
                    steps: [features: [n, latest], select: [slot, n, latest]]
                    write: out/result.csv
                features:
                  n: {from: trails, value: count(*)}
                  latest: {from: trails, value: trail}
                """).file("asking.csv", asking.toString());

        for (long blockRows : new long[] {Project.DEFAULT, 7 + seed}) {
            runGives(blockRows, "slot,n,latest", expected.stream());
        }
        passesAudit("latest");
    }

    @Test
    void eachEmittedEventKeepsItsOwnKnownAt() {
        stream(ALL).file("data.csv", """
                id,k,ts,seq,seen
                1,a,2024-01-01 00:00:01,0,2024-01-01 00:00:05
                2,a,2024-01-01 00:00:02,0,2024-01-01 00:00:03
                3,a,2024-01-01 00:00:04,0,
                4,a,2024-01-01 00:00:07,0,2024-01-01 00:00:00
                5,,2024-01-01 00:00:08,0,
                """).gives("""
                k,ts,seq,seen,trail
                a,2024-01-01T00:00:02-06:00,0,2024-01-01T00:00:03-06:00,_2.
                a,2024-01-01T00:00:04-06:00,0,,_2_3.
                a,2024-01-01T00:00:01-06:00,0,2024-01-01T00:00:05-06:00,_2_3_1.
                a,2024-01-01T00:00:07-06:00,0,2024-01-01T00:00:00-06:00,_2_3_1_4.
                """);
    }

    @Test
    void aDayThatHasEndedComesBeforeAnEventThatIsKnownAtThatMidnight() {
        stream(ALL).file("data.csv", """
                id,k,ts,seq,seen
                1,a,2024-01-01,0,2024-01-02 00:00:00
                2,a,2024-01-01,0,
                """).gives("""
                k,ts,seq,seen,trail
                a,2024-01-01,0,,_2.
                a,2024-01-01,0,2024-01-02T00:00:00-06:00,_2_1.
                """);
    }

    @Test
    void aKnownAtThatIsAlwaysNullDelaysNothing() {
        stream(ALL)
                .file("data.csv", "id,k,ts,seq,seen\n1,a,2024-01-02,0,\n2,a,2024-01-01,0,\n")
                .gives("k,ts,seq,seen,trail\na,2024-01-01,0,,_2.\na,2024-01-02,0,,_2_1.");
    }

    @Test
    void aNullTimeOrAKnownAtOutOfRangeIsNamed() {
        stream(ALL).file("data.csv", "id,k,ts,seq,seen\n1,a,2024-01-01,0,2024-01-02\n2,a,,0,2024-01-02\n");
        assertThat(project.failure()).contains("has no time", "row 2");

        project.file("data.csv", "id,k,ts,seq,seen\n1,a,2024-01-01,0,2024-01-02\n2,a,2024-01-01,0,9999-01-01\n");
        assertThat(project.failure()).contains("between the years 1678 and 2261", "row 2");
    }
}
