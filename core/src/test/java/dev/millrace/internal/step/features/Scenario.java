package dev.millrace.internal.step.features;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.result.RunSummary;
import dev.millrace.testing.Project;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random events, rows that ask, and questions, written out as a pipeline and checked against the {@link Oracle}. */
final class Scenario {
    private static final List<String> ANY_TYPE =
            List.of("", "count", "min", "max", "first", "last", "distinct", "mode", "top_k", "last_k");
    private static final List<String> NUMERIC = List.of("sum", "avg", "stddev", "stddev_pop", "variance", "var_pop");

    /** The events of each file, by its name. */
    final SortedMap<String, List<Oracle.Event>> files = new TreeMap<>();

    private final Random random;
    private final int keys;
    private final int seconds;
    private final long start;
    private final double offset;
    private final boolean ranked;
    private final long lookahead;
    private final List<Oracle.Ask> asks = new ArrayList<>();
    private final List<Oracle.Question> questions = new ArrayList<>();

    Scenario(long seed) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.keys = pick(List.of(1, 3, 9));
        this.seconds = pick(List.of(4, 40, 400));
        this.start = pick(List.of(-seconds / 2L, 1_700_000_000L));
        this.offset = pick(List.of(0.0, 1e9));
        this.ranked = random.nextBoolean();
        this.lookahead = random.nextInt(seconds / 4 + 1);
        for (int file = random.nextInt(1, 5); file > 0; file--) {
            files.put("events-" + file + ".csv", events());
        }
        for (int id = random.nextInt(1, 40); id > 0; id--) {
            asks.add(new Oracle.Ask(
                    id, sometimes("k" + random.nextInt(keys + 1)), sometimes(start + random.nextInt(-2, seconds + 2))));
        }
        if (random.nextBoolean()) {
            asks.sort(Comparator.comparing(Oracle.Ask::time, Comparator.nullsLast(Comparator.naturalOrder())));
        }
        List<Long> windows = Stream.generate(() -> random.nextInt(4) == 0 ? 0 : random.nextLong(1, seconds))
                .limit(random.nextInt(1, 4))
                .toList();
        ANY_TYPE.forEach(
                function -> questions.add(question(function, List.of("real", "whole", "money", "word"), windows)));
        NUMERIC.forEach(function -> questions.add(question(function, List.of("real", "whole", "money"), windows)));
        // Sketches are scanned apart from the rest, which takes time.
        if (seed % 4 == 1) {
            questions.add(question("approx_count_distinct", List.of("real", "whole", "money", "word"), windows));
            questions.add(question("approx_quantile", List.of("real", "whole", "money"), windows));
        }
        if (seed % 4 == 2) {
            addStatistics(windows);
        }
        questions.add(question("count", List.of("*"), windows));
        Collections.shuffle(questions, random);
    }

    /** A line through a huge value is exact only in proportion to that value, so pairs are given modest ones. */
    private void addStatistics(List<Long> windows) {
        for (String function : Lists.concat(StatisticsOracle.OF_CONDITIONS, StatisticsOracle.MOMENTS)) {
            questions.add(question(function, List.of("whole", "money"), windows));
        }
        StatisticsOracle.OF_PAIRS.forEach(function -> questions.add(question(function, List.of("money"), windows)));
        questions.add(question("decayed_sum", List.of("real", "whole", "money"), windows));
        questions.add(question("since_last", List.of("*"), windows));
    }

    /** Events for one file: sometimes none, and in time order or not. */
    List<Oracle.Event> events() {
        List<Oracle.Event> events = new ArrayList<>();
        for (int count = random.nextInt(6) == 0 ? 0 : random.nextInt(45); count > 0; count--) {
            double real =
                    random.nextInt(25) == 0 ? pick(List.of(Double.NaN, 3e18)) : offset + random.nextInt(1, 1000) / 7.0;
            long whole =
                    random.nextInt(20) == 0 ? Long.MAX_VALUE - random.nextInt(2) * (1L << 40) : random.nextInt(-50, 50);
            events.add(new Oracle.Event(
                    sometimes("k" + random.nextInt(keys)),
                    start + random.nextInt(seconds),
                    sometimes(random.nextLong(3)),
                    sometimes(real),
                    sometimes(whole),
                    sometimes(BigDecimal.valueOf(random.nextInt(-9999, 9999), 2)),
                    sometimes("w" + random.nextInt(30)),
                    random.nextBoolean()));
        }
        if (random.nextBoolean()) {
            events.sort(Comparator.comparingLong(Oracle.Event::time));
        }
        return events;
    }

    void write(Project project) {
        files.keySet().forEach(name -> writeEvents(project, name));
        project.file(
                "asks.csv",
                "id,k,t\n"
                        + asks.stream()
                                .map(ask -> line(ask.id(), ask.key(), ask.time()))
                                .collect(joining()));
        String names =
                IntStream.range(0, questions.size()).mapToObj(i -> "f" + i).collect(joining(", "));
        project.pipeline("""
                tables:
                  events:
                    read:
                      path: events-*.csv
                      types: {k: text, t: epoch_s, real: double, whole: integer, money: "decimal(9,2)", word: text, flag: boolean}
                    time: t
                    key: k
                    %s
                  result:
                    read: {path: asks.csv, types: {k: text, t: epoch_s}}
                    time: t
                    steps:
                      - features: [%s]
                      - label: {feature: 0, lookahead: %ss}
                      - mutate: {%s}
                    write: out/result.parquet
                features:
                """.formatted(ranked ? "order: rank" : "", names, lookahead, widened())
                + IntStream.range(0, questions.size())
                        .mapToObj(i -> "  f" + i + ": " + questions.get(i).yaml() + "\n")
                        .collect(joining()));
    }

    /** Casts the sums of integers, which may outgrow the 64 bits that Parquet gives them. */
    private String widened() {
        return IntStream.rangeClosed(0, questions.size())
                .filter(i -> questions.get(i % questions.size()).function().equals("sum")
                        && questions.get(i % questions.size()).column().equals("whole"))
                .mapToObj(i -> i < questions.size() ? "f" + i : "label")
                .map(name -> ", " + name + ": '" + name + "::decimal(38,0)'")
                .collect(joining("", "id: id", ""));
    }

    void writeEvents(Project project, String name) {
        project.file(
                name,
                "k,t,rank,real,whole,money,word,flag\n"
                        + files.get(name).stream()
                                .map(event -> line(
                                        event.key(),
                                        event.time(),
                                        event.rank(),
                                        event.real(),
                                        event.whole(),
                                        event.money(),
                                        event.word(),
                                        event.flag()))
                                .collect(joining()));
    }

    void check(Project project, RunSummary summary) {
        List<Oracle.Event> events =
                files.values().stream().flatMap(List::stream).toList();
        Oracle oracle = new Oracle(events, ranked);
        long until = events.stream().mapToLong(Oracle.Event::time).max().orElse(Long.MIN_VALUE);
        List<Oracle.Ask> kept = asks.stream()
                .filter(ask -> ask.time() == null || ask.time() + lookahead <= until)
                .sorted(Comparator.comparingInt(Oracle.Ask::id))
                .toList();
        List<List<String>> rows = project.sql("SELECT * EXCLUDE (k, t) FROM 'out/result.parquet' ORDER BY id");

        assertThat(rows.stream().map(row -> Integer.valueOf(row.get(0))))
                .isEqualTo(kept.stream().map(Oracle.Ask::id).toList());
        assertThat(summary.targets().get(0).unlabelled()).isEqualTo(asks.size() - kept.size());
        for (int row = 0; row < kept.size(); row++) {
            for (int i = 0; i <= questions.size(); i++) {
                Oracle.Question question = questions.get(i % questions.size());
                Object expected = oracle.answer(question, kept.get(row), i == questions.size() ? lookahead : 0);
                compare(rows.get(row).get(i + 1), expected, "column " + i + ", " + question + ", for " + kept.get(row));
            }
        }
    }

    static void compare(String actual, Object expected, String what) {
        if (actual != null && expected instanceof List<?> items) {
            List<String> found = actual.equals("[]")
                    ? List.of()
                    : List.of(actual.substring(1, actual.length() - 1).split(", "));
            assertThat(found).as(what).hasSameSizeAs(items);
            IntStream.range(0, items.size())
                    .forEach(i -> compare(found.get(i).replace("nan", "NaN"), items.get(i), what));
        } else if (actual != null && expected instanceof BigDecimal exact) {
            assertThat(new BigDecimal(actual)).as(what).isEqualByComparingTo(exact);
        } else if (actual != null && expected instanceof Double real && !real.isNaN()) {
            assertThat(Double.parseDouble(actual))
                    .as(what)
                    .isCloseTo(real, within(1e-10 * Math.max(1, Math.abs(real))));
        } else {
            assertThat(actual).as(what).isEqualTo(expected == null ? null : expected.toString());
        }
    }

    private Oracle.Question question(String function, List<String> columns, List<Long> windows) {
        return new Oracle.Question(
                function,
                pick(columns),
                pick(windows),
                random.nextInt(3) == 0,
                random.nextInt(3) == 0,
                random.nextInt(6) > 0);
    }

    static String line(Object... cells) {
        return Stream.of(cells).map(cell -> Objects.toString(cell, "")).collect(joining(",", "", "\n"));
    }

    private <T> T sometimes(T value) {
        return random.nextInt(9) == 0 ? null : value;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
