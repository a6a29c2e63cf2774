package dev.millrace.internal.feed;

import static dev.millrace.internal.feed.FeedProject.OPTIONS;
import static dev.millrace.internal.feed.FeedProject.get;
import static dev.millrace.internal.feed.FeedProject.open;
import static dev.millrace.internal.feed.FeedProject.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.live.Added;
import dev.millrace.internal.live.LiveService;
import dev.millrace.internal.live.LiveTable;
import dev.millrace.internal.vector.Batch;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The steps between a read and the features give added rows what a run gives them. */
class LiveStepsTest extends ProjectTest {
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
    private static final String HEADER = "id|k|ts|seq|known|side|price|size";

    /** A stream that hashes all that its state has seen, with the ends of messages, so that any difference in order shows. */
    private static final String ROLLING = """
            record Rolling(String of, String into, Optional<Duration> needs) implements EventStream<long[]> {
                public Lookback lookback() {
                    return needs.map(Lookback::of).orElse(Lookback.ALL);
                }
                public long[] newState() {
                    return new long[1];
                }
                public Handler<long[]> declare(Columns columns, Events events) {
                    In.OfLong value = columns.readLong(of);
                    Out.OfLong hash = columns.writeLong(into);
                    return state -> {
                        state[0] = (31 * state[0] + value.get() + (events.endsMessage() ? 7 : 0)) % 1_000_003;
                        if (value.get() == -13) {
                            throw new IllegalArgumentException("unlucky");
                        }
                        for (long copies = state[0] % 3; copies > 0; copies--) {
                            hash.set(state[0] + copies);
                            events.emit();
                        }
                    };
                }
            }""";

    /** A map that fails on every fifth id. */
    private static final String HALVE = """
            record Halve() implements RowMap {
                public Mapper declare(Columns columns) {
                    In.OfLong id = columns.readLong("id");
                    Out.OfLong half = columns.writeLong("half");
                    return () -> {
                        if (id.get() % 5 == 0) {
                            throw new IllegalArgumentException("a fifth");
                        }
                        half.set(id.get() / 2);
                    };
                }
            }""";

    /** The steps of tables that each have a column {@code h}. */
    private static final List<String> STEPS = List.of(
            "events, steps: [" + rolling("id", "h", "") + "]",
            "events, steps: [" + rolling("id", "h", ", needs: 4s") + "]",
            "events, steps: [" + rolling("id", "h", ", needs: 0s") + "]",
            "events, steps: [{order_book: {side: side, price: price, size: size}}, {mutate: {h: 'coalesce(bid_1 * bid_size_1, 0) + 99 * coalesce(ask_1, 0)'}}]",
            "events, steps: [{bars: {of: size, every: 9, summarise: {h: 'last(id) + 999 * first(id)'}}}]",
            "t0, steps: [{filter: h % 4 > 0}, {rename: {g: h}}, {mutate: {was: k, k: \"'k0'\"}}, "
                    + rolling("g", "h", "") + "]",
            "events, steps: [{join: {with: sides, by: side}}, {map: {class: Halve, bad_rows: reject}}, {mutate: {g: half * weight}}, "
                    + rolling("g", "h", "") + "]",
            "events, steps: [{filter: id % 2 = 0}, {join: {with: sides, by: side, how: semi}}, {union_all: thirds}, {mutate: {h: id}}]",
            "t0, steps: [{mutate: {k: \"'k1'\"}}]",
            "events, steps: [{join: {with: venues, by: side}}, {mutate: {h: id * fee}}]",
            "t9, steps: [{union_all: t9}, {join: {with: venues, by: side, on: fee_venues < 7 + size}}, {mutate: {g: 'h + coalesce(fee_venues, 0)'}}, {drop: h}, "
                    + rolling("g", "h", "") + "]");

    private static String rolling(String of, String into, String more) {
        return "{stream: {class: Rolling, params: {of: " + of + ", into: " + into + more + "}}}";
    }

    private List<String> pipeline(String roles, List<String> steps) {
        StringBuilder tables = new StringBuilder();
        StringBuilder features = new StringBuilder();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            tables.append("  t" + i + ": {from: " + steps.get(i) + "}\n");
            features.append("  f" + i + ": {from: t" + i + ", value: '1000 * sum(h) + last(h) + count(*)'}\n");
            names.add("f" + i);
        }
        project.java("Rolling", ROLLING)
                .java("Halve", HALVE)
                .file("sides.csv", "side,weight\nbid,2\nask,3\n")
                .file("venues.csv", "side,fee\nbid,5\nask,3\nbid,8\nbid,2\n")
                .pipeline("""
                code: [src/]
                tables:
                  events: {read: {path: 'events*.csv', delimiter: '|'}, time: ts, key: k%s}
                  sides: {read: sides.csv}
                  venues: {read: venues.csv}
                  prices: {from: events, steps: [{select: [price]}]}
                  thirds: {from: events, steps: [{filter: id %% 3 = 0}, {mutate: {id: -id}}]}
                %s  result: {read: asks.csv, time: ts, key: k, steps: [{features: %s}], write: out/result.csv}
                features:
                %s""".formatted(roles, tables, names, features));
        return names;
    }

    private void file(String name, List<String> events) {
        project.file(name, HEADER + "\n" + String.join("\n", events) + "\n");
    }

    private static String event(long id, String key, int second) {
        return id + "|" + key + "|" + START.plusSeconds(second) + "|0|" + START.plusSeconds(second) + "|bid|1|1";
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 2));
    }

    /** Events come up to half a minute out of order, and many share their instant or their message. */
    private static List<String> randomEvents(SplittableRandom random) {
        List<String> events = new ArrayList<>();
        for (int id = 0, clock = 0; id < 300; id++) {
            clock += random.nextInt(4) == 0 ? random.nextInt(12) : 0;
            int second = clock - (random.nextInt(8) == 0 ? random.nextInt(20) : 0);
            events.add(id + "|" + (id == 7 ? "" : "k" + random.nextInt(2)) + "|" + START.plusSeconds(second) + "|"
                    + random.nextInt(2) + "|"
                    + START.plusSeconds(clock + (random.nextInt(4) == 0 ? random.nextInt(9) : 0)) + "|"
                    + (random.nextBoolean() ? "bid|" : "ask|") + random.nextInt(1, 5) + "|" + random.nextInt(4));
        }
        return events;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eventsInRandomBatchesGiveWhatARunDoes(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<String> events = randomEvents(random);
        List<String> features = pipeline(
                List.of(", order: seq", ", order: seq, known_at: known", "", ", known_at: known")
                        .get((int) (seed % 4)),
                STEPS);
        // With few recent events, streams start from stored states, and forget as they go.
        boolean forgets = seed % 3 == 0;
        int stored = forgets ? 150 : 1 + random.nextInt(100);
        file("events1.csv", events.subList(0, stored));
        List<Instant> instants = Lists.indexed(30, i -> START.plusSeconds(17L * i));
        project.file("asks.csv", "k,ts\n" + Lists.join(instants, "", at -> "k0," + at + "\nk1," + at + "\n"));
        try (LiveTable live =
                open(project, forgets ? 64 : Project.DEFAULT, forgets ? OPTIONS.withRecentEvents(16) : OPTIONS)) {
            for (int from = stored; from < events.size(); ) {
                int to = Math.min(events.size(), from + 1 + random.nextInt(random.nextBoolean() ? 3 : 30));
                live.add("events", texts(HEADER, events.subList(from, to)));
                from = to;
            }
            file("events2.csv", events.subList(stored, events.size()));
            project.run();
            String values = Lists.join(features, ", ", name -> "coalesce(" + name + "::VARCHAR, 'null')");
            int compared = 0;
            for (List<String> row :
                    project.sql("SELECT k, epoch(ts)::BIGINT, concat_ws('|', " + values + ") FROM 'out/result.csv'")) {
                Instant at = Instant.ofEpochSecond(Long.parseLong(row.get(1)));
                if (live.oldestAt().filter(at::isBefore).isEmpty()) {
                    assertThat(get(live, row.get(0), at, features))
                            .as("%s at %s", row.get(0), at)
                            .isEqualTo(row.get(2));
                    compared++;
                }
            }
            assertThat(compared).isGreaterThan(8);
        }
    }

    private List<String> small(String roles, String steps, String... events) {
        file("events1.csv", List.of(events));
        project.file("asks.csv", "k,ts\na," + START.plusSeconds(99) + "\n");
        return pipeline(roles, List.of("events, steps: [" + steps + "]"));
    }

    @Test
    void aBatchOnWhichAStreamThrowsLeavesNoTrace() {
        List<String> features = small("", rolling("id", "h", ""), event(1, "a", 1), event(2, "a", 5));
        try (LiveTable live = open(project)) {
            for (int second : new int[] {3, 7}) {
                assertThatThrownBy(() -> live.add("events", texts(HEADER, event(8, "a", second), event(-13, "a", 9))))
                        .hasMessageContaining("failed on the event of 'a' at 2024-01-01T00:00:09Z, where id = '-13'")
                        .hasMessageContaining("unlucky");
            }
            live.add("events", texts(HEADER, event(3, "a", 11)));
            file("events2.csv", List.of(event(3, "a", 11)));
            project.run();
            assertThat(project.text("SELECT f0 FROM 'out/result.csv'"))
                    .containsExactly(get(live, "a", START.plusSeconds(99), features));
        }
    }

    @Test
    void anEventBeforeWhatAStreamRemembersIsRefusedUntilItIsOpenedAgain() {
        small(
                "",
                rolling("id", "h", ""),
                Lists.indexed(60, i -> event(i, i == 0 ? "b" : "a", 10 * i)).toArray(String[]::new));
        Batch late = texts(HEADER, event(77, "a", 15));
        try (LiveService service =
                new LiveService(options -> open(project, 16, options), OPTIONS.withRecentEvents(4))) {
            assertThatThrownBy(() -> service.current().add("events", late))
                    .hasMessageContaining("cannot take the event of 'a' at 2024-01-01T00:00:15Z");
            service.replace(service.reopen(service.current().missedFrom()));
            assertThat(service.current().add("events", late).taken()).isOne();
        }
    }

    @Test
    void filesAreTheTruthUpToEachKeysLastEvent() {
        List<String> features = small(
                ", order: seq, live: {kafka: 'localhost:1', topic: t}",
                "{mutate: {h: id}}",
                event(1, "a", 5),
                event(2, "b", 1));
        try (LiveTable live = open(project)) {
            String sameInstant = event(40, "a", 5).replace("|0|", "|1|");
            Added added = live.addFromTopic(
                    "events",
                    texts(
                            HEADER,
                            event(1, "a", 5),
                            event(10, "a", 4),
                            event(20, "b", 2),
                            event(30, "c", 0),
                            sameInstant));
            assertThat(List.of(added.taken(), added.replaced())).containsExactly(3L, 2L);
            assertThat(get(live, "a", START.plusSeconds(99), features)).isEqualTo("41042");
        }
    }

    @Test
    void aTopicIsComparedWithTheFilesByTheKeyAndTimeThatStepsMake() {
        project.file("events.csv", "name,s,h\nA,5,1\nB,1,2\n")
                .file("asks.csv", "k,ts\na," + START + "\n")
                .pipeline("""
                tables:
                  events: {read: events.csv, time: ts, key: k, live: {kafka: 'localhost:1', topic: t},
                           steps: [{mutate: {k: lower(name), ts: to_timestamp(s)}}]}
                  result: {read: asks.csv, time: ts, key: k, steps: [{features: [total]}]}
                features:
                  total: {from: events, value: sum(h)}
                """);
        try (LiveTable live = open(project)) {
            assertThat(live.addFromTopic("events", texts("name|s|h", "A|5|1", "B|2|10", "a|6|100"))
                            .replaced())
                    .isOne();
            assertThat(get(live, "a", START, List.of("total"))).isEqualTo("101");
        }
    }

    @Test
    void otherStepsAreRefusedByName() {
        Map.of(
                        "{distinct: [k, ts, id]}",
                        "the step 'distinct'",
                        "{mutate: {id: id - avg(id)}}",
                        "the step 'mutate'",
                        "{join: {with: sides, by: side, how: right}}, {filter: ts is not null}",
                        "the step 'join'",
                        "{join: {with: thirds, by: id, how: semi}}",
                        "has a 'time'",
                        "{join: {with: prices, by: price, how: semi}}",
                        "made from 'events'")
                .forEach((step, words) -> {
                    small("", step + ", {mutate: {h: id}}", event(1, "a", 1));
                    assertThatThrownBy(() -> open(project)).hasMessageContaining(words);
                });
    }
}
