package dev.millrace.internal.step.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.testing.Project;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random pipelines with what {@link Scenario} and {@link TreeScenario} leave out: the wider vocabulary, and steps around features. */
final class LiveScenario {
    /** In these, X and Y are numbers, V is of any type, and C is a condition. */
    static final List<String> VALUES = List.of(
            "V",
            "count(*)",
            "count(V)",
            "count(distinct V)",
            "count_if(C)",
            "countif(C)",
            "bool_and(C)",
            "bool_or(C)",
            "sum(X)",
            "avg(X)",
            "min(V)",
            "max(V)",
            "arg_max(V, X)",
            "arg_min(V, X)",
            "first(V)",
            "last(V)",
            "last_k(V, 3)",
            "mode(V)",
            "top_k(V, 2)",
            "stddev(X)",
            "stddev_samp(X)",
            "stddev_pop(X)",
            "variance(X)",
            "var_samp(X)",
            "var_pop(X)",
            "mean(X)",
            "skewness(X)",
            "kurtosis(X)",
            "corr(Y, X)",
            "covar_samp(Y, X)",
            "covar_pop(Y, X)",
            "regr_slope(Y, X)",
            "regr_intercept(Y, X)",
            "decayed_sum(X, '9h')",
            "since_last()",
            "median(X)",
            "quantile_cont(X, 0.8)",
            "approx_count_distinct(V)",
            "approx_quantile(X, 0.3)",
            "ewma(X, '1d')",
            "sum(X) filter (where C)",
            "drawdown(X)",
            "spell(word, rank)");

    private static final String DOUBLED = """
            public record Doubled() implements RowMap {
                public Mapper declare(Columns columns) {
                    In.OfDouble real = columns.readDouble("real");
                    Out.OfDouble doubled = columns.writeDouble("doubled");
                    return () -> { if (!real.isNull()) doubled.set(2 * real.get()); };
                }
            }
            """;

    /** What it emits depends on the order of all the earlier events that it has seen. It may emit none for an event, or two. */
    private static final String CHAINED = """
            public record Chained() implements EventStream<long[]> {
                public Lookback lookback() { return Lookback.HISTORY; }
                public long[] newState() { return new long[1]; }
                public Handler<long[]> declare(Columns columns, Events events) {
                    In.OfLong whole = columns.readLong("whole");
                    Out.OfLong digest = columns.writeLong("digest");
                    return state -> {
                        state[0] = Math.floorMod(state[0] * 31 + (whole.isNull() ? 7 : whole.get()), 1009);
                        for (int i = 0; i < state[0] % 3; i++) { digest.set(state[0] + i); events.emit(); }
                    };
                }
            }
            """;

    private static final Instant START = Instant.parse("2024-10-22T00:00:00Z");
    private static final int EVENTS = 150;

    private final long seed;
    private final Random random;
    private final boolean dates;
    private final boolean late;
    private final String roles;
    private final String keyType;
    private final List<String> features = new ArrayList<>();

    LiveScenario(long seed) {
        this.seed = seed;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.dates = random.nextInt(4) == 0;
        this.late = seed % 2 == 1;
        this.roles =
                "time: t, key: k" + (late ? ", known_at: known" : "") + (random.nextBoolean() ? ", order: rank" : "");
        this.keyType = pick(List.of("text", "integer"));
    }

    /** Half of the {@link #VALUES}, each with random options. */
    LiveTrial vocabulary(Project project) {
        for (int i = (int) (seed / 2 + seed) % 2; i < VALUES.size(); i += 2) {
            String value = VALUES.get(i)
                    .replace("V", column("real", "whole", "money", "word"))
                    .replace("X", column("real", "whole", "money"))
                    .replace("Y", column("real", "whole"))
                    .replace("C", pick(List.of("flag", "whole > 0")));
            feature(
                    "events",
                    value,
                    sometimes(5, "where: flag"),
                    sometimes(8, "each: {kind: [food, fuel, rent]}"),
                    random.nextInt(6) == 0 && i > 2 ? "by: {k: other}" : i > 2 ? key() : "");
        }
        String yaml = "aggregates: {drawdown: {class: Drawdown}, spell: {class: Spell}}\ntables:\n" + events(project);
        project.file("src/Drawdown.java", AggregatorTest.DRAWDOWN).file("src/Spell.java", TypedAggregatorTest.SPELL);
        return trial(
                        project,
                        yaml,
                        "      - features: {use: [f0], by: {id: k}, prefix: other_}\n"
                                .repeat(keyType.equals("integer") ? 1 : 0))
                .from("events", List.of("events.csv"));
    }

    /** Features of tables that steps make, and then steps on those features. */
    LiveTrial steps(Project project) {
        project.java("Doubled", DOUBLED)
                .java(
                        "Chained",
                        CHAINED.replace("HISTORY", pick(List.of("ALL", "ALL", "NONE", "of(Duration.ofHours(3))"))));
        project.file("kinds.csv", "kind,weight\nfood,2\nfuel,3\n").file("owners.csv", "k,size\n1,10\n2,20\n");
        project.file("samples.csv", "busy,y\n0,1\n1,2.5\n2,5.5\n3,7\n");
        String yaml = "tables:\n" + events(project) + book(project) + """
                  kinds: {read: kinds.csv}
                  owners: {read: {path: owners.csv, types: {k: %s}}}
                  models: {read: samples.csv, steps: [fit: {model: lm, formula: y ~ busy}]}
                  mapped:
                    from: events
                    steps: [filter: word <> 'w1', map: {class: Doubled}, mutate: {scaled: doubled + whole}]
                  joined: {from: events, steps: [join: {with: kinds, by: kind}]}
                  flagged: {from: events, steps: [filter: flag, mutate: {whole: 100 - whole}]}
                  both: {from: events, steps: [union_all: flagged]}
                  streamed: {from: mapped, steps: [stream: {class: Chained}]}
                  bars:
                    from: events
                    steps: [bars: {every: %d, of: abs(whole), summarise: {open: first(real), close: last(money), n: count(*)}}]
                """.formatted(keyType, pick(List.of(20, 60)));
        feature("events", "count(*)");
        feature("mapped", pick(List.of("sum(scaled)", "last(doubled)")), key());
        feature("joined", pick(List.of("sum(weight * whole)", "max(weight)")), key());
        feature("streamed", "digest", key());
        feature("streamed", pick(List.of("sum(digest)", "last_k(digest, 4)", "sum(digest - previous(digest))")));
        feature("bars", pick(List.of("close", "sum(n)", "last(close) - first(open)")), key());
        feature("book", "(bid_1 + ask_1) / 2");
        feature("book", pick(List.of("sum(bid_size_2)", "count(*)", "last_k(ask_2, 3)")));
        feature("f6", "stddev_pop(f6)");
        feature("both", pick(List.of("whole", "last_k(whole, 3)")), key());
        return trial(project, yaml, """
                      - mutate: {busy: "coalesce(f0, 0)"}
                      - join: {with: owners, by: k, how: left}
                      - filter: id % 7 <> 3
                      - predict: {with: models}
                """).from("events", List.of("events.csv")).from("book", List.of("book.csv"));
    }

    private LiveTrial trial(Project project, String yaml, String laterSteps) {
        project.pipeline("timezone: America/New_York\ncode: src/\n" + yaml
                + "  result:\n    read: {path: asks.csv, types: {k: " + keyType
                + ", t: timestamp}}\n    time: t\n    steps:\n"
                + "      - features: [" + String.join(", ", Lists.indexed(features.size(), i -> "f" + i)) + "]\n"
                + laterSteps + "features:\n" + String.join("", features));
        return new LiveTrial(
                project, seed, Arrays.asList("1", "2", "3", "9", null), Duration.ofHours(dates ? 12 : 3), at -> at);
    }

    private String events(Project project) {
        project.file(
                "events.csv",
                "k,t,known,rank,other,kind,real,whole,money,word,flag\n"
                        + lines(() -> Scenario.line(
                                orNull(1 + random.nextInt(3)),
                                pick(List.of("food", "fuel", "rent")),
                                orNull(random.nextInt(-40, 400) / 8.0),
                                orNull(random.nextInt(-20, 20)),
                                orNull(BigDecimal.valueOf(random.nextInt(-999, 999), 2)),
                                orNull("w" + random.nextInt(6)),
                                random.nextBoolean())));
        return table(
                "events",
                "other: " + keyType
                        + ", kind: text, real: double, whole: integer, money: 'decimal(9,2)', word: text, flag: boolean",
                "");
    }

    private String book(Project project) {
        project.file(
                "book.csv",
                "k,t,known,rank,side,price,size,snapshot\n"
                        + lines(() -> {
                            boolean isBid = random.nextBoolean();
                            int price = (isBid ? 96 : 100) + random.nextInt(4);
                            return Scenario.line(
                                    isBid ? "bid" : "ask", price + ".5", random.nextInt(4), random.nextInt(9) == 0);
                        }));
        return table(
                "book",
                "side: text, price: 'decimal(9,1)', size: integer, snapshot: boolean",
                ", steps: [order_book: {side: side, price: price, size: size, snapshot: snapshot, depth: 2}]");
    }

    private String table(String name, String types, String more) {
        return "  %s: {read: {path: %1$s.csv, types: {k: %s, t: %s, known: timestamp, rank: integer, %s}}, %s%s}\n"
                .formatted(name, keyType, dates ? "date" : "timestamp", types, roles, more);
    }

    /** Events with many ties, over weeks that have a clock change. The last key is rare. */
    private String lines(Supplier<String> values) {
        return IntStream.range(0, EVENTS)
                .mapToObj(i -> {
                    Instant time = START.plus(Duration.ofHours(random.nextInt(110) * (dates ? 12L : 3L)));
                    Instant known = time.plus(Duration.ofHours(random.nextInt(4) == 0 ? random.nextInt(-2, 60) : 0));
                    String head = Scenario.line(
                            orNull(random.nextInt(20) == 0 ? 3 : 1 + random.nextInt(2)),
                            dates ? LocalDate.ofInstant(time, ZoneOffset.UTC) : time,
                            late ? orNull(known) : null,
                            orNull(random.nextInt(3)));
                    return head.strip() + "," + values.get();
                })
                .collect(joining());
    }

    private void feature(String from, String value, String... more) {
        String window =
                pick(List.of("", "", "window: 9h", "window: 1d", "window: 2d", "window: 4 events", "window: 1 events"));
        Stream<String> timing = Stream.of(
                window,
                sometimes(4, "inclusive: true"),
                sometimes(6, "every: " + pick(List.of("6h", "1d"))),
                sometimes(6, "lag: " + pick(List.of("3h", "1d"))));
        features.add(Stream.concat(timing, Stream.of(more))
                .filter(key -> !key.isEmpty())
                .map(key -> ", " + key)
                .collect(joining(
                        "", "  f" + features.size() + ": {from: " + from + ", value: \"" + value + "\"", "}\n")));
    }

    private String key() {
        return sometimes(6, "by: []");
    }

    private String column(String... names) {
        String name = pick(List.of(names));
        return pick(
                List.of(name, name, name, name, name, "previous(" + name + ")", "previous(previous(" + name + "))"));
    }

    private String sometimes(int oneIn, String key) {
        return random.nextInt(oneIn) == 0 ? key : "";
    }

    private Object orNull(Object value) {
        return random.nextInt(9) == 0 ? null : value;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
