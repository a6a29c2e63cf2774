package dev.millrace.internal.step.features;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.result.AuditDifference;
import dev.millrace.result.AuditFindings;
import dev.millrace.result.StepNote;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a label's span lies, when it is known, and how far a table is complete. */
public class LabelsTest extends ProjectTest {
    private static final String SALES = """
            day,store,amount
            2021-01-01,a,1
            2021-01-01,a,2
            2021-03-01,a,4
            2021-03-20,a,8
            2021-06-01,b,16
            """;

    private static final String CHURN =
            "label: {from: sales, value: count(*) = 0, lookahead: 30d}, select: [day, label]";

    private static final String HOURS = """
            k,t,x
            a,2021-01-01 09:10,1
            a,2021-01-01 09:50,2
            a,2021-01-01 10:00,4
            a,2021-01-01 11:30,8
            """;

    private static final String HOURLY =
            "mutate: {t: \"date_trunc('hour', t)\"}, group_by: [k, t], summarise: {x: sum(x)}";

    private Project tables(String... tables) {
        return project.pipeline(
                Stream.of(tables).map(table -> "  " + table + "\n").collect(joining("", "tables:\n", "")));
    }

    private static String result(String start, String steps) {
        return "result: {" + start + ", steps: [" + steps + "], write: out/result.csv}";
    }

    private Project hours(String steps) {
        project.file("events.csv", HOURS);
        return tables(
                "events: {read: events.csv, time: t, key: k, until: 2021-01-02}",
                "hourly: {from: events, steps: [" + HOURLY + "]}",
                result("from: events", steps + ", mutate: {h: hour(t)}, select: [h, label]"));
    }

    private Project late(String roles, String steps) {
        project.file("events.csv", "k,t,seen,x\na,12,32,1\na,14,20,2\na,61,62,4\na,99,100,8\n")
                .file("asks.csv", "id,k,t\n1,a,10\n2,a,25\n3,a,60\n4,a,80\n");
        return tables(
                "events: {read: {path: events.csv, types: {t: epoch_s, seen: epoch_s}}, time: t, key: k" + roles + "}",
                result("read: {path: asks.csv, types: {t: epoch_s}}, time: t", steps + ", drop: [k, t]"));
    }

    private AuditFindings audit() {
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            return runner.audit("result", 8);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from: sales|count: [store, day]",
                "from: sales|distinct: [store, day]",
                "from: days|filter: true",
                "read: sales.csv, time: day|count: [store, day]",
                "read: ./sal*.csv, time: d|mutate: {d: day}, count: [store, d, day]",
                "read: stores.csv, time: day|join: {with: days, by: [store]}",
                "read: none.csv, time: day|union_all: days",
                "from: joined, time: d|rename: {day: d}",
                "from: joined, time: day|mutate: {day: d + 0}"
            })
    void aDayIsNotInItsOwnLabelHoweverTheRowsComeFromTheEvents(String way) {
        int bar = way.indexOf('|');
        project.file("sales.csv", SALES)
                .file("stores.csv", "store,opened\na,2020-01-01\nb,2020-01-01\n")
                .file("none.csv", "store,day\n");
        tables(
                        "sales: {read: sales.csv, time: day, key: store}",
                        "days: {from: sales, steps: [count: [store, day], drop: [n]]}",
                        "joined: {read: stores.csv, time: opened, steps: [join: {with: days, by: [store]}, rename: {d: day}]}",
                        result(way.substring(0, bar), way.substring(bar + 1) + ", " + CHURN))
                .gives("day,label\n2021-01-01,true\n2021-03-01,false\n2021-03-20,true\n");
    }

    @Test
    void rowsThatOnlyLookSomethingUpInTheEventsAreNotTheirOwn() {
        project.file("sales.csv", SALES).file("asks.csv", "store,day\na,2021-01-01\n");
        tables(
                        "sales: {read: sales.csv, time: day, key: store}",
                        "firsts: {from: sales, steps: [group_by: [store], summarise: {since: min(day)}]}",
                        result("read: asks.csv, time: day", "join: {with: firsts, by: [store]}, " + CHURN))
                .gives("day,label\n2021-01-01,false\n");
    }

    @Test
    void aFileThatIsReadWithTwoTimesHoldsTwoKindsOfEvent() {
        project.file("orders.csv", "id,placed,shipped\n1,2021-01-01,2021-01-01\n2,2021-01-02,2021-01-09\n");
        tables(
                        "shipments: {read: orders.csv, time: shipped, key: id}",
                        result(
                                "read: orders.csv, time: placed",
                                "label: {from: shipments, value: count(*), lookahead: 2d}, select: [id, label]"))
                .gives("id,label\n1,1\n2,0\n");
    }

    @Test
    void aSummaryOfTimestampsNeedsAGap() {
        assertThat(hours(HOURLY + ", label: {from: events, value: sum(x), lookahead: 1h}")
                        .mistake())
                .contains("'gap'");
        assertThat(hours("label: {from: hourly, value: sum(x), lookahead: 1h}").mistake())
                .contains("'gap'");

        hours(HOURLY + ", label: {from: events, value: sum(x), lookahead: 1h, gap: 1h}")
                .gives("h,label\n9,4\n10,8\n11,0\n");
    }

    @Test
    void aTimeThatIsRoundedDownNeedsAGapToo() {
        String label = "label: {from: events, value: sum(x), lookahead: 1h%s}";
        String hour = "mutate: {t: \"date_trunc('hour', t)\"}, distinct: [k, t], ";
        assertThat(hours(hour + label.formatted("")).mistake()).contains("'gap'");
        assertThat(hours("mutate: {t: \"date_trunc('month', t)::date\"}, count: [k, t], " + label.formatted(""))
                        .mistake())
                .contains("last_day()", "'gap'");

        hours(hour + label.formatted(", gap: 1h")).gives("h,label\n9,4\n10,8\n11,0\n");
    }

    @Test
    void aFileThatIsReadByItsTimesAndByTheirDatesHoldsOneKindOfEvent() {
        project.file("sales.csv", "day,t,store\n2021-01-01,2021-01-01 10:00,a\n2021-06-01,2021-06-01 10:00,a\n");
        tables("sales: {read: sales.csv, time: t, key: store}", result("read: sales.csv, time: day", CHURN))
                .gives("day,label\n2021-01-01,true\n");
    }

    @Test
    void aFeatureOverDatesThatIsALabelsSpanLeavesOutTheRowsOwnDate() {
        project.file("events.csv", HOURS + "a,2021-01-03 23:00,16\n")
                .pipeline("""
                tables:
                  events: {read: events.csv, time: t, key: k, until: 2021-02-01}
                  days: {from: events, time: day, steps: [mutate: {day: t::date}, group_by: [k, day], summarise: {x: sum(x)}]}
                  result: {from: events, steps: [label: {feature: total, lookahead: 2d}, count: [label]], write: out/result.csv}
                features:
                  total: {from: days, value: sum(x), window: 48h}
                """)
                .gives("label,n\n16,4\n0,1\n");
    }

    @Test
    void rowsThatOneLabelDropsDoNotShortenTheTableForTheNext() {
        project.file("asks.csv", "t,x\n0,1\n10,2\n20,3\n30,4\n");
        String declared =
                "label: {value: x, lookahead: 10s, as: a}, label: {value: x, lookahead: 10s, as: b}, select: [x]";
        String start = "read: {path: asks.csv, types: {t: epoch_s}}, time: t";

        tables(result(start, declared)).gives("x\n1\n2\n3\n");
        tables(
                        "events: {" + start + "}",
                        result("from: events", "label: {from: events, value: sum(x), lookahead: 10s}, " + declared))
                .gives("x\n1\n2\n3\n");
        assertThat(audit().hasLeak()).isFalse();
    }

    @Test
    void theFirstOfTwoEqualHoursStaysItselfWhenItIsTruncated() {
        project.file("data.csv", "t\n2021-11-07T06:10:00Z\n2021-11-07T07:10:00Z\n")
                .pipeline("""
                timezone: America/Chicago
                tables:
                  result: {read: data.csv, steps: [mutate: {t: "date_trunc('hour', t)"}], write: out/result.csv}
                """)
                .gives("t\n2021-11-07T01:00:00-05:00\n2021-11-07T01:00:00-06:00\n");
    }

    @Test
    void aSpanWithNoEventKnownInTimeSumsToZero() {
        Random random = new Random(7);
        List<int[]> events = Stream.generate(
                        () -> new int[] {random.nextInt(300), random.nextInt(40), random.nextInt(1, 99)})
                .limit(150)
                .toList();
        late(", known_at: seen, until: 1970-01-02", "label: {from: events, value: sum(x), lookahead: 5s, wait: 12s}")
                .file(
                        "events.csv",
                        events.stream()
                                .map(e -> Scenario.line("a", e[0], e[0] + e[1], e[2]))
                                .collect(joining("", "k,t,seen,x\n", "")))
                .file(
                        "asks.csv",
                        IntStream.range(0, 300)
                                .mapToObj(t -> Scenario.line(t, "a", t))
                                .collect(joining("", "id,k,t\n", "")))
                .run();

        assertThat(project.lines("out/result.csv").stream().skip(1))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 300)
                        .mapToObj(t -> t + ","
                                + events.stream()
                                        .filter(e -> t <= e[0] && e[0] < t + 5 && e[0] + e[1] <= t + 17)
                                        .mapToInt(e -> e[2])
                                        .sum())
                        .toList());
    }

    @Test
    void aSummaryThatLabelsItselfNeedsNoGap() {
        project.file("events.csv", HOURS);
        tables(
                        "hourly: {read: events.csv, time: t, key: k, until: 2021-01-02, steps: [" + HOURLY + "]}",
                        result(
                                "from: hourly",
                                "label: {from: hourly, value: sum(x), lookahead: 1h}, select: [x, label]"))
                .gives("x,label\n3,4\n4,8\n8,0\n");
    }

    @Test
    void aFeatureWhoseWindowIsTheLookaheadLeavesOutTheRowToo() {
        project.file("events.csv", HOURS).pipeline("""
                tables:
                  events: {read: events.csv, time: t, key: k, until: 2021-01-02}
                  result: {from: events, steps: [label: {feature: total, lookahead: 50m}, select: [x, label]], write: out/result.csv}
                features:
                  total: {from: events, value: sum(x), window: 50m}
                """).gives("x,label\n1,6\n2,4\n4,0\n8,0\n");
        assertThat(audit().passed()).isTrue();
    }

    @Test
    void aFeatureOfEventsWithAnotherTimeIsTakenAtTheLookahead() {
        project.file("flights.csv", """
                due,left,x
                2021-01-01 10:00,2021-01-01 09:58,1
                2021-01-01 09:00,2021-01-01 10:00,2
                2021-01-01 08:00,2021-01-01 11:00,4
                """).pipeline("""
                tables:
                  flights: {read: flights.csv, time: due}
                  departures: {from: flights, time: left, until: 2021-01-02}
                  result: {from: flights, steps: [label: {feature: total, lookahead: 1h}, select: [x, label]], write: out/result.csv}
                features:
                  total: {from: departures, value: sum(x), window: 1h}
                """).gives("x,label\n1,2\n2,1\n4,0\n");
    }

    @Test
    void aLabelWaitsForTheLongestDelayAndIsPurgedUpToThen() {
        late(
                        ", known_at: seen",
                        "label: {from: events, value: sum(x), lookahead: 5s}, split: {test: '1970-01-01T00:00:45Z'}")
                .gives("id,label,split\n1,3,train\n3,4,test\n");
        assertThat(audit().passed()).isTrue();
    }

    @Test
    void onlyEventsThatAreKnownByTheEndOfTheWaitCount() {
        String steps =
                "label: {from: events, value: sum(x), lookahead: 5s, wait: %s}, split: {test: '1970-01-01T00:00:35Z'}";

        late(", known_at: seen", steps.formatted("4s"))
                .gives("id,label,split\n1,0,train\n2,0,train\n3,4,test\n4,0,test\n");
        late(", known_at: seen", steps.formatted("5s")).gives("id,label,split\n1,2,train\n3,4,test\n4,0,test\n");
        late(", known_at: seen, until: '1970-01-01T00:01:10Z'", steps.formatted("5s"))
                .gives("id,label,split\n1,2,train\n3,4,test\n");
    }

    @Test
    void aDefaultWaitThatDropsMostRowsFails() {
        assertThat(late(
                                ", known_at: seen, until: '1970-01-01T00:00:40Z'",
                                "label: {from: events, value: sum(x), lookahead: 5s}")
                        .failure())
                .contains("'events' became known 20s late", "3 of 4 rows", "'wait'");
    }

    @Test
    void aWaitThatCouldChangeNothingIsRefused() {
        assertThat(late("", "label: {from: events, value: sum(x), lookahead: 5s, wait: 1s}")
                        .mistake())
                .contains("'known_at'");
        assertThat(late("", "label: {feature: f, lookahead: 5s, wait: 1s}").mistake())
                .contains("cannot 'wait'");
    }

    @Test
    void aDeclaredLabelIsDroppedPurgedAndExempt() {
        project.file("asks.csv", "id,t,outcome\n1,10,5\n2,38,6\n3,50,7\n4,55,8\n5,60,9\n6,,1\n");
        String start = "read: {path: asks.csv, types: {t: epoch_s}}, time: t";
        String split = ", split: {test: '1970-01-01T00:00:45Z'}";

        tables(result(start, "label: {value: outcome, as: outcome, lookahead: 4s, gap: 6s}" + split + ", drop: [t]"))
                .gives("id,outcome,split\n1,5,train\n3,7,test\n6,,\n");
        tables(result(
                        start,
                        "label: {value: lead(outcome) over (order by t), lookahead: 10s}" + split
                                + ", select: [id, label]"))
                .gives("id,label\n1,6\n3,8\n6,\n");
        AuditFindings findings = audit();
        assertThat(findings.exempt()).containsExactly("label");
        assertThat(findings.passed()).isTrue();
    }

    @Test
    void anAggregateWithNoFromIsNoDeclaredLabel() {
        assertThat(hours("label: {value: sum(x), lookahead: 1h}").mistake()).contains("needs 'from'");
    }

    @Test
    void aTableTakesAnothersUntilAndTheSummaryNamesIt() {
        project.file("sales.csv", SALES);
        tables(
                        "sales: {read: sales.csv, time: day, key: store}",
                        "small: {from: sales, steps: [filter: amount = 4], until: {of: sales}}",
                        result(
                                "from: small",
                                "grid: {every: 1mo}, label: {from: small, value: count(*), lookahead: 1mo}, mutate: {m: month(day)}, select: [m, label]"))
                .gives("m,label\n4,0\n5,0\n");

        assertThat(project.run().remarks().stream().map(StepNote::sentence))
                .containsExactly(
                        "1 row dropped: label not known yet, as 'sales' is complete up to 2021-06-01T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"every: 1d, from: 2021-06-02", "every: 1y", "every: 1mo, from: 2021-06-01T00:00:01Z"})
    void aGridThatStartsAfterItsTableEndsFails(String grid) {
        project.file("sales.csv", SALES);

        assertThat(tables(result("read: sales.csv, time: day, key: store", "grid: {" + grid + "}"))
                        .failure())
                .contains("no rows", "complete only up to 2021-06-01T00:00:00Z", "'until'");
    }

    @Test
    void aGridThatEndsBeforeItsTableStartsIsEmpty() {
        project.file("sales.csv", SALES);
        tables(result("read: sales.csv, time: day, key: store", "grid: {every: 1d, to: 2020-01-01}"))
                .gives("store,day\n");
    }

    /** One sale on each of 100 days from 1 January 2021, and one more. */
    private Project withStray(String format, String day, String roles, String steps) {
        String rows =
                "SELECT 'a' AS store, DATE '2021-01-01' + i::INTEGER AS day FROM range(100) t(i) UNION ALL SELECT 'b', DATE '"
                        + day + "'";
        String file = "sales." + format;
        project.sql("COPY (SELECT store, day::TIMESTAMP AS day FROM (" + rows + ")) TO '" + project.path(file) + "'");
        return tables(
                "sales: {read: " + file + ", time: day, key: store" + roles + "}",
                result("from: sales", steps + ", count: []"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void aStrayTimeFailsOnlyTheStepsThatRelyOnIt(String format) {
        String label = "label: {from: sales, value: count(*), lookahead: 7d}";
        for (String step : List.of(
                "grid: {every: 1d}",
                "grid: {every: 1d, to: 2022-01-01}",
                label,
                "label: {value: store, lookahead: 1d}")) {
            assertThat(withStray(format, "2031-02-03", "", step).failure())
                    .contains("1 event far after", "2021-04-10", "row 101", "2031-02-03", "'filter'", "'until'");
        }
        assertThat(withStray(format, "2011-02-03", "", "grid: {every: 1d}").failure())
                .contains("1 event far before", "2011-02-03", "'from'");

        withStray(format, "2031-02-03", ", until: 2021-04-10", "grid: {every: 1d}")
                .gives("n\n99\n");
        withStray(format, "2031-02-03", "", "grid: {every: 1d, to: 2021-02-01}").gives("n\n30\n");
        withStray(format, "2011-02-03", "", "grid: {every: 1d, from: 2021-04-01}")
                .gives("n\n20\n");
        withStray(format, "2011-02-03", "", label).gives("n\n94\n");
    }

    @Test
    void aGapOfHalfTheSpanIsNoStray() {
        withStray("csv", "2021-07-18", "", "grid: {every: 1d}").gives("n\n198\n");
    }

    @Test
    void auditFailsALabelThatReadsItsRowsOwnEvents() {
        project.file("events.csv", HOURS).pipeline("""
                tables:
                  events: {read: events.csv, time: t, key: k, until: 2021-01-02}
                  result:
                    from: events
                    steps:
                      - label: {feature: total, lookahead: 10m, as: overlapping}
                      - label: {from: total, value: max(total), lookahead: 1h, as: peak}
                      - label: {feature: price, lookahead: 10m, as: later}
                      - label: {from: events, value: sum(x), lookahead: 10m, as: coming}
                features:
                  total: {from: events, value: sum(x), window: 1h}
                  price: {from: events, value: x}
                """);

        AuditFindings findings = audit();

        assertThat(findings.selfLabelled().keySet()).containsExactlyInAnyOrder("overlapping", "peak");
        assertThat(findings.selfLabelled().get("overlapping"))
                .extracting(AuditDifference::whole, AuditDifference::past)
                .containsExactly("1", "0");
        assertThat(findings.exempt()).containsExactly("later", "coming");
        assertThat(findings.passed()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"30m", "1h"})
    void auditFailsAGapThatIsShorterThanItsRows(String gap) {
        project.file("events.csv", HOURS);
        tables(
                "events: {read: events.csv, time: t, key: k, until: 2021-01-02}",
                result(
                        "from: events, known_at: ends",
                        HOURLY
                                + ", mutate: {ends: t + interval 1 hour}, label: {from: events, value: sum(x), lookahead: 1h, gap: "
                                + gap + "}"));

        assertThat(audit().selfLabelled().keySet()).isEqualTo(gap.equals("1h") ? Set.of() : Set.of("label"));
    }
}
