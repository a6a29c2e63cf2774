package dev.millrace.internal.step.features;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random sales around a clock change, with the expected values worked out in whole days or hours. */
public class DailyPropertyTest extends ProjectTest {
    /** Each has a clock change about three weeks after its date. In the last two, it skips or repeats midnight's hour. */
    private static final List<List<String>> ZONES = List.of(
            List.of("America/Chicago", "2021-02-22"),
            List.of("America/New_York", "2024-10-14"),
            List.of("Australia/Lord_Howe", "2024-09-15"),
            List.of("America/Santiago", "2024-08-18"),
            List.of("Atlantic/Azores", "2024-10-06"));

    private static final int DAYS = 45;

    private record Sale(String store, int day, int minute, int amount) {}

    private Random random;
    private ZoneId zone;
    private LocalDate first;
    private List<Sale> sales;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", ZONES.size()));
    }

    private void makeSales(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        List<String> place = ZONES.get((int) (seed % ZONES.size()));
        zone = ZoneId.of(place.get(0));
        first = LocalDate.parse(place.get(1));
        sales = Stream.generate(() -> new Sale(
                        random.nextBoolean() ? "a" : "b",
                        random.nextInt(DAYS),
                        20 * random.nextInt(6),
                        random.nextInt(1, 99)))
                .limit(160)
                .toList();
    }

    private Instant instant(int day, int minutes) {
        return first.plusDays(day).atStartOfDay(zone).toInstant().plusSeconds(60L * minutes);
    }

    private void writeSales(List<Sale> some) {
        project.file(
                "sales.csv",
                some.stream()
                        .map(sale -> Scenario.line(
                                sale.store(),
                                first.plusDays(sale.day()),
                                instant(sale.day(), sale.minute()),
                                sale.amount()))
                        .collect(joining("", "store,day,t,amount\n", "")));
    }

    private long total(String store, int firstDay, int days) {
        return sales.stream()
                .filter(sale -> sale.store().equals(store) && sale.day() >= firstDay && sale.day() < firstDay + days)
                .mapToLong(Sale::amount)
                .sum();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void featuresOverDatesAreTheSameAtEveryHourOfADay(long seed) {
        makeSales(seed);
        writeSales(sales);
        int window = random.nextInt(1, 10);
        StringBuilder asks = new StringBuilder("store,n,t\n");
        for (int day = 12; day < DAYS; day++) {
            for (Instant t = instant(day, 0); t.isBefore(instant(day + 1, 0)); t = t.plusSeconds(1800)) {
                asks.append(Scenario.line("a", day, t));
            }
            asks.append(Scenario.line("a", day, instant(day + 1, 0).minusNanos(1)));
        }
        project.file("asks.csv", asks.toString()).pipeline("""
                timezone: %1$s
                tables:
                  sales: {read: sales.csv, time: day, key: store}
                  result:
                    read: asks.csv
                    time: t
                    steps: [features: [spent, included, again, ofBars, before], drop: [store, t], distinct]
                    write: out/result.csv
                features:
                  spent: {from: sales, value: sum(amount), window: %2$dd}
                  included: {from: sales, value: sum(amount), window: %2$dd, inclusive: true}
                  again: {from: spent, value: "coalesce(last(spent), 0)"}
                  daily: {from: sales, value: sum(amount), every: 1d}
                  ofBars: {from: daily, value: sum(daily), window: %2$dd}
                  before: {from: sales, value: sum(amount), window: 1d, lag: 1w}
                """.formatted(zone, window));

        for (long blockRows : new long[] {Project.DEFAULT, 200}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv").stream().skip(1))
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(12, DAYS)
                            .mapToObj(day -> day + ("," + total("a", day - window, window)).repeat(4) + ","
                                    + total("a", day - 8, 1))
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aDaysLabelHoldsTheDaysAfterIt(long seed) {
        makeSales(seed);
        writeSales(sales);
        int gap = random.nextInt(3);
        int lookahead = random.nextInt(1, 9);
        project.pipeline("""
                timezone: %1$s
                tables:
                  sales: {read: sales.csv, time: day, key: store, until: %2$s}
                  timed: {from: sales, time: t}
                  result:
                    from: sales
                    steps:
                      - count: [store, day]
                      - label: {from: sales, value: sum(amount), gap: %3$dd, lookahead: %4$dd}
                      - label: {from: timed, value: sum(amount), gap: %3$dd, lookahead: %4$dd, as: ofTimes}
                      - label: {feature: spent, gap: %3$dd, lookahead: %4$dd, as: ofFeature}
                      - drop: [n]
                    write: out/result.csv
                features:
                  spent: {from: sales, value: sum(amount), window: %4$dd}
                """.formatted(zone, first.plusDays(DAYS), gap, lookahead));

        for (long blockRows : new long[] {Project.DEFAULT, 20}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv").stream().skip(1))
                    .containsExactlyInAnyOrderElementsOf(sales.stream()
                            .filter(sale -> sale.day() + 1 + gap + lookahead <= DAYS)
                            .map(sale -> sale.store() + "," + first.plusDays(sale.day())
                                    + ("," + total(sale.store(), sale.day() + 1 + gap, lookahead)).repeat(3))
                            .distinct()
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noLabelChangesWhenTheRowsOwnEventsDo(long seed) {
        makeSales(seed);
        Sale own = sales.stream().filter(sale -> sale.day() < 30).findFirst().orElseThrow();
        String label = "label: {from: %s, value: \"sum(amount) + count(*)\", lookahead: 9d%s}";
        record Form(String time, String steps, Predicate<Sale> isOwn) {}
        Predicate<Sale> sameDay = sale -> sale.day() == own.day();
        Predicate<Sale> sameInstant = sameDay.and(sale -> sale.minute() == own.minute());
        long hour = instant(own.day(), own.minute()).getEpochSecond() / 3600;
        for (Form form : List.of(
                new Form("t", "filter: amount > 0, " + label.formatted("sales", ""), sameInstant),
                new Form("t", "distinct: [store, t], " + label.formatted("large", ", gap: 0s"), sameInstant),
                new Form(
                        "day",
                        "group_by: [store, day], summarise: {n: count(*)}, " + label.formatted("large", ""),
                        sameDay),
                new Form(
                        "t",
                        "mutate: {t: \"to_timestamp(epoch(t)::bigint // 3600 * 3600)\"}, count: [store, t], "
                                + label.formatted("sales", ", gap: 1h"),
                        sale -> instant(sale.day(), sale.minute()).getEpochSecond() / 3600 == hour))) {
            project.pipeline("""
                    timezone: %s
                    tables:
                      sales: {read: sales.csv, time: t, key: store, until: 2030-01-01}
                      large: {from: sales, steps: [filter: amount > 0]}
                      result:
                        from: sales
                        time: %s
                        steps: [%s]
                        write: out/result.parquet
                    """.formatted(zone, form.time(), form.steps()));
            List<List<String>> labels = new ArrayList<>();
            List<Sale> altered = sales.stream()
                    .flatMap(sale -> form.isOwn().test(sale)
                            ? Stream.of(sale, new Sale(sale.store(), sale.day(), sale.minute(), 1000))
                            : Stream.of(sale))
                    .toList();
            String ownRow = form.time().equals("day")
                    ? "day = '" + first.plusDays(own.day()) + "'"
                    : "epoch(t) = "
                            + (form.steps().contains("count:")
                                    ? hour * 3600
                                    : instant(own.day(), own.minute()).getEpochSecond());
            for (List<Sale> version : List.of(sales, altered)) {
                writeSales(version);
                project.run();
                labels.add(project.text(
                        "SELECT DISTINCT store, label FROM 'out/result.parquet' WHERE " + ownRow + " ORDER BY 1"));
            }
            assertThat(labels.get(1)).as(form.steps()).isNotEmpty().isEqualTo(labels.get(0));
        }
    }
}
