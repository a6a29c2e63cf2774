package dev.millrace.internal.step.stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

public class StreamTest extends ProjectTest {
    /** Emits the ids that it has seen within {@code keep}, and declares {@code needs}, or all history without it. */
    private static final String TRAIL = """
            record Trail(Optional<Duration> needs, Duration keep) implements EventStream<ArrayDeque<long[]>> {
              public Lookback lookback() { return needs.map(Lookback::of).orElse(Lookback.ALL); }
              public ArrayDeque<long[]> newState() { return new ArrayDeque<>(); }
              public Handler<ArrayDeque<long[]>> declare(Columns columns, Events events) {
                In.OfLong id = columns.readLong("id");
                Out.OfText trail = columns.writeText("trail");
                return seen -> {
                  seen.add(new long[] {events.nanos(), id.get()});
                  seen.removeIf(old -> old[0] < events.nanos() - keep.toNanos());
                  trail.set(String.join("", seen.stream().map(old -> "_" + old[1]).toList()));
                  events.emit();
                };
              }
            }""";

    private static final String ALL = "stream: {class: Trail, params: {keep: 999d}}";

    private record Event(int id, String key, long second, int order) {}

    private Project steps(String roles, String steps) {
        return project.java("Trail", TRAIL)
                .pipeline("code: [src/]\ntables:\n  result: {read: 'data*.csv', time: ts, " + roles
                        + ", write: out/result.csv, steps: [" + steps + "]}\n");
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 4));
    }

    private List<Event> randomEvents(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int keys = seed % 2 == 0 ? 2 : 9;
        List<Event> events = new ArrayList<>();
        for (int id = 0; id < 60; id++) {
            long second = seed % 3 == 0 ? id - 30 + random.nextInt(2) : random.nextInt(-30, 30);
            events.add(new Event(id, "k" + random.nextInt(keys), second, random.nextInt(2)));
        }
        for (int file = 0; file < 2; file++) {
            project.file(
                    "data" + file + ".csv",
                    events.subList(30 * file, 30 * file + 30).stream()
                            .map(event -> event.id() + "," + event.key() + "," + Instant.ofEpochSecond(event.second())
                                    + "," + event.order())
                            .collect(joining("\n", "id,k,ts,seq\n", "\n")));
        }
        return events;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachLookbackShowsTheEventsThatANaiveReplayDoes(long seed) {
        List<Event> events = new ArrayList<>(randomEvents(seed));
        events.sort(Comparator.comparingLong(Event::second).thenComparingInt(Event::order));

        for (int keep : new int[] {0, 2, 100}) {
            List<String> expected = new ArrayList<>(List.of("k,ts,seq,trail"));
            for (int i = 0; i < events.size(); i++) {
                Event now = events.get(i);
                expected.add(now.key() + "," + Instant.ofEpochSecond(now.second()) + "," + now.order() + ","
                        + events.subList(0, i + 1).stream()
                                .filter(old -> old.key().equals(now.key()) && old.second() >= now.second() - keep)
                                .map(old -> "_" + old.id())
                                .collect(joining()));
            }
            steps(
                    "key: k, order: seq",
                    "stream: {class: Trail, params: {keep: " + keep + "s" + (keep < 100 ? ", needs: " + keep + "s" : "")
                            + "}}");
            for (long blockRows : new long[] {Project.DEFAULT, 9 + seed}) {
                project.run(blockRows);
                assertThat(project.lines("out/result.csv")).containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    @Test
    void aStreamThatRemembersMoreThanItDeclaresStillIgnoresTheBlockSize() {
        randomEvents(0);
        steps("key: k", "stream: {class: Trail, params: {keep: 999d, needs: 1s}}")
                .run();
        List<String> whole = project.lines("out/result.csv");

        for (long blockRows : new long[] {25, 4}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv")).containsExactlyInAnyOrderElementsOf(whole);
        }
    }

    @Test
    void aNewDayRerunsOnlyTheEnd() {
        steps("key: []", ALL);
        IntConsumer day = number -> project.file(
                "data" + number + ".csv",
                IntStream.range(0, 4)
                        .mapToObj(hour -> number + ",2024-01-0" + number + "T0" + hour + ":00:00Z")
                        .collect(joining("\n", "id,ts\n", "\n")));
        IntStream.rangeClosed(1, 8).forEach(day);
        assertThat(replays()).isGreaterThanOrEqualTo(8);
        day.accept(9);

        assertThat(replays()).isBetween(1L, 2L);
        assertThat(project.lines("out/result.csv"))
                .last()
                .asString()
                .endsWith(IntStream.range(4, 40).mapToObj(i -> "_" + i / 4).collect(joining()));
    }

    private long replays() {
        return project.tasksRun(4).keySet().stream()
                .filter(stage -> stage.contains("replay"))
                .count();
    }

    @Test
    void keysDatesAndOrdersOfAnyTypeComeBackAsTheyWere() {
        steps("key: [name, x], order: seq", ALL).file("data.csv", """
                id,name,x,ts,seq
                1,"a "",b",0.0,2024-03-31,z
                2,"a "",b",-0.0,2024-03-31,y
                3,a,1.5,1969-12-31,
                """);
        project.pipeline("timezone: Europe/London\n" + String.join("\n", project.lines("pipeline.yaml")))
                .gives("""
                name,x,ts,seq,trail
                "a "",b",0.0,2024-03-31,y,_2
                "a "",b",0.0,2024-03-31,z,_2_1
                a,1.5,1969-12-31,,_3
                """);
    }

    @Test
    void aFeatureSeesTheLastEventThatWasEmittedAtAnInstant() {
        project.java("Trail", TRAIL)
                .file(
                        "data.csv",
                        "id,k,ts\n9,a,2024-01-01T00:00:01Z\n1,a,2024-01-01T00:00:01Z\n5,a,2024-01-01T00:00:02Z\n7,b,2024-01-01T00:00:02Z\n")
                .pipeline("""
                        code: [src/]
                        tables:
                          events: {read: data.csv, time: ts, key: k}
                          trails:
                            from: events
                            steps: [stream: {class: Trail, params: {keep: 1d}}, mutate: {down: -length(trail)}, drop: [trail]]
                          result: {from: events, steps: [features: [latest], select: [id, latest]], write: out/result.csv}
                        features:
                          latest: {from: trails, value: down}
                        """)
                .gives("id,latest\n9,\n1,\n5,-4\n7,");
    }

    @Test
    void faultsNameTheLineTheKeyAndTheRow() {
        steps("key: k", ALL)
                .file(
                        "data.csv",
                        "id,k,ts\n,b,2024-01-02T00:00:00Z\n1,a,2024-01-01T00:00:00Z\n2,b,2024-01-01T00:00:00Z\n");
        assertThat(project.failure())
                .contains(
                        "Trail failed on data.csv, row 1, where k = 'b', ts = '2024-01-02",
                        "id = null: src/Trail.java:8 threw");

        assertThat(project.file("data.csv", "id,k,ts\n1,a,2024-01-01\n2,a,\n").failure())
                .contains("has no time", "row 2");
    }

    @Test
    void aStreamCannotSetTheTimeOrKeepAStateThatCannotBeStored() {
        steps("key: k", ALL).file("data.csv", "id,k,ts\n1,a,2024-01-01\n");

        assertThat(project.java("Trail", TRAIL.replace("\"trail\"", "\"ts\"")).mistake())
                .contains("Trail writes 'ts'");
        assertThat(project.java("Trail", TRAIL.replace("new ArrayDeque<>()", "new ArrayDeque<>() {}"))
                        .failure())
                .contains("the state of Trail cannot be carried", "NotSerializableException");
    }
}
