package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.testing.ProjectTest;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Windows of events and {@code previous}, on cases that are worked out by hand. */
public class LastEventsTest extends ProjectTest {
    @BeforeEach
    void writeInputs() {
        project.file("events.csv", "k,t,known,x\na,1,1,10\na,2,8,20\na,3,3,40\na,5,5,70\na,5,5,80\na,20,20,0\n")
                .file("asks.csv", "k,t\na,2\na,4\na,9\n");
    }

    private void pipeline(String roles, String steps, String... features) {
        project.pipeline("""
                tables:
                  events: {read: {path: events.csv, types: {t: epoch_s, known: epoch_s}}, time: t, key: k%s}
                  result:
                    read: {path: asks.csv, types: {t: epoch_s}}
                    time: t
                    steps: [%s, {mutate: {k: 'epoch(t)::int'}}, {drop: [t]}]
                    write: out/result.csv
                features:
                  %s
                """.formatted(roles, steps, String.join("\n  ", features)));
    }

    @Test
    void aLateEventTakesItsPlaceInAWindowButIsNotThePreviousOfThoseThatCameSooner() {
        pipeline(
                ", known_at: known",
                "{features: [total, moved]}",
                "total: {from: events, value: sum(x), window: [4 events, 2s]}",
                "moved: {from: events, value: sum(x - previous(x))}");
        project.gives("k,total_4,total_2s,moved\n2,10,10,0\n4,50,40,30\n9,210,0,80\n");
    }

    @Test
    void previousTakesAnyTypeAndServesFiltersLabelsAndSeries() {
        pipeline(
                "",
                "{features: [rises, pair, step, held]}, {label: {from: events, value: sum(x - previous(x)), lookahead: 2s}}",
                "rises: {from: events, value: 'count(*) FILTER (WHERE x - previous(x) > 10)'}",
                "pair: {from: events, value: \"previous([x::text, 'a,b'])[1]\", window: 1 event}",
                "price: {from: events, value: x}",
                "step: {from: price, value: price - previous(price)}",
                "two: {from: price, value: sum(price), window: 2 events}",
                "held: {from: two, value: sum(two), window: 2 events}");
        project.gives("k,rises,pair,step,held,label\n2,0,,,10,30\n4,1,20,20,90,40\n9,2,70,40,180,0\n");
    }

    @Test
    void whatHasNoMeaningIsRefused() {
        Map.of(
                        "value: x, where: x > previous(x)", "previous() belongs in the 'value'",
                        "value: sum(x) - previous(x)", "outside the aggregates",
                        "value: previous(sum(x))", "not an aggregate",
                        "value: 'previous(x, 2)'", "takes one value",
                        "value: x, window: 0 events", "from 1 to",
                        "value: x, window: 1.5 events", "not a number of events")
                .forEach((keys, message) -> {
                    pipeline("", "{features: [f]}", "f: {from: events, " + keys + "}");
                    assertThat(project.mistake()).contains(message);
                });
    }

    @Test
    void aNewDayRerunsOnlyTheEndAndARareKeyIsStillFound() {
        project.pipeline("""
                tables:
                  events: {read: 'days/*.parquet', time: t, key: k}
                  result: {from: events, steps: [{features: [total, before]}], write: result.parquet}
                features:
                  total: {from: events, value: sum(i), window: 5 events}
                  before: {from: events, value: previous(i)}
                """);
        IntStream.range(0, 16).forEach(this::writeDay);
        Map<String, Integer> atFirst = project.tasksRun(500);
        writeDay(16);
        Map<String, Integer> then = project.tasksRun(500);

        for (String stage : new String[] {"windows", "previous: values", "tails"}) {
            assertThat(count(then, stage)).as("%s in %s", stage, then).isLessThan(count(atFirst, stage) / 3);
        }
        assertThat(project.text("SELECT i, total, before FROM 'result.parquet' ORDER BY i"))
                .isEqualTo(project.text("""
                        SELECT i, coalesce(sum(i) OVER (w ROWS BETWEEN 5 PRECEDING AND 1 PRECEDING), 0), lag(i, 2) OVER w
                        FROM 'days/*.parquet' WINDOW w AS (PARTITION BY k ORDER BY t) ORDER BY i
                        """));
    }

    @Test
    void aNewDayRerunsOnlyTheLastSlicesThatReadAMargin() {
        project.pipeline("""
                tables:
                  events: {read: 'days/*.parquet', time: t, key: k, steps: [{filter: k < 9}]}
                  result: {from: events, steps: [{features: [total, moved]}], write: result.parquet}
                features:
                  total: {from: events, value: sum(i), window: 5 events}
                  moved: {from: events, value: sum(i - previous(i)), window: 1h}
                """);
        IntStream.range(0, 10).forEach(this::writeDay);
        Map<String, Integer> atFirst = project.tasksRun(500);
        writeDay(10);
        Map<String, Integer> then = project.tasksRun(500);

        assertThat(count(atFirst, "tails")).as("%s", atFirst).isZero();
        assertThat(count(then, "margin")).as("%s", then).isBetween(1, count(atFirst, "margin") / 3);
    }

    /** The keys' last 10 events are those of one file. A task reads more tails as history grows, but needs no more shards. */
    @Test
    void newDaysKeepTheShardsOfLongWindows() {
        String wide = String.join(" + ", Lists.indexed(9, i -> "sum(i + " + i + ")"));
        project.pipeline("""
                tables:
                  events: {read: 'days/*.parquet', time: t, key: k}
                  result: {from: events, steps: [{features: [total]}], write: result.parquet}
                features:
                  total: {from: events, value: %s, window: 10 events}
                """.formatted(wide));
        String events = """
                SELECT i, if(i %% 97 = 0, 100 + i %% 7, hash(i) %% 90) AS k, to_timestamp(1704067200 + 172 * i) AS t
                FROM range(1000 * %1$s, 1000 * (%1$s + 1)) r(i)""";
        IntConsumer addFile = file -> project.parquet("days/%02d.parquet".formatted(file), events.formatted(file));
        IntStream.range(0, 14).forEach(addFile);
        Map<String, Integer> atFirst = project.tasksRun(1000);
        IntStream.range(14, 17).forEach(addFile);
        Map<String, Integer> then = project.tasksRun(1000);

        assertThat(count(atFirst, "shuffle events")).as("%s", atFirst).isEqualTo(14);
        assertThat(count(then, "shuffle events")).as("%s", then).isEqualTo(3);
    }

    private static int count(Map<String, Integer> tasks, String word) {
        return tasks.entrySet().stream()
                .filter(stage -> stage.getKey().contains(word))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    /** The key 9 has events only at the very start, and on the last day. */
    private void writeDay(int day) {
        project.parquet(
                "days/%02d.parquet".formatted(day),
                "SELECT i, CASE WHEN i < 3 OR i = 8300 THEN 9 ELSE i % 3 END AS k, to_timestamp(1704067200 + 172 * i) AS t"
                        + " FROM range(" + 500 * day + ", " + 500 * (day + 1) + ") r(i)");
    }
}
