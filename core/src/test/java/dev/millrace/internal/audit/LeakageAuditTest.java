package dev.millrace.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.result.AuditDifference;
import dev.millrace.result.AuditFindings;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.Progress;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class LeakageAuditTest extends ProjectTest {
    private static final String EVENTS = "events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}";

    @BeforeEach
    void writeEvents() {
        project.file("events.csv", """
                k,t,x
                a,10,1
                b,20,2
                a,30,4
                b,40,8
                a,50,16
                b,60,32
                """).file("names.csv", "k,name\na,Ann\nb,Bo\n");
    }

    /** A pipeline with the table of events, these other tables, and these features. */
    private void pipeline(String tables, String... features) {
        project.pipeline(
                "tables:\n" + (EVENTS + "\n" + tables).indent(2) + "features: {" + String.join(", ", features) + "}");
    }

    private AuditFindings audit(long blockRows, int cutOffs) {
        try (PipelineRunner runner = project.open(blockRows)) {
            return runner.audit("result", cutOffs);
        }
    }

    private AuditFindings audit() {
        return audit(Project.DEFAULT, 3);
    }

    private AuditFindings auditSteps(String steps, String... features) {
        pipeline("result: {from: events, steps: [" + steps + "]}", features);
        return audit();
    }

    private static AuditFindings passes(AuditFindings findings) {
        assertThat(findings.passed()).as(findings.toString()).isTrue();
        return findings;
    }

    @Test
    void theFirstChangeInASpanMayStartFromTheRowButAWindowOfChangesMayNotHoldIt() {
        AuditFindings findings = auditSteps(
                """
                label: {from: events, value: sum(x - previous(x)), lookahead: 25s, as: coming},
                    label: {from: change, value: sum(change), lookahead: 25s, as: of_series},
                    label: {from: moved, value: max(moved), lookahead: 25s, as: overlapping}""",
                "change: {from: events, value: x - previous(x)}",
                "moved: {from: events, value: sum(x * previous(x)), window: 1m}");

        assertThat(findings.selfLabelled()).containsOnlyKeys("overlapping");
    }

    private static void leaks(AuditFindings findings, String... columns) {
        assertThat(findings.leaks().keySet()).as(findings.toString()).containsExactly(columns);
        assertThat(findings.passed()).isFalse();
    }

    @Test
    void aPredictionLeaksIfItsModelSawLaterRows() {
        pipeline("""
                models: {from: events, steps: [{fit: {model: lm, formula: x ~ 1}}]}
                result: {from: events, steps: [{predict: {with: models}}]}
                """);
        leaks(audit(), "fit", "se");
    }

    @Test
    void aLeadIsNamedWithARowAndBothValuesAtAnyBlockSize() {
        pipeline("""
                result:
                  from: events
                  steps: [{group_by: k}, {mutate: {next: lead(x) over (order by t), last: lag(x) over (order by t)}}]
                """);
        for (long blockRows : new long[] {Project.DEFAULT, 3, 1}) {
            AuditFindings findings = audit(blockRows, 6);
            assertThat(findings.leaks())
                    .containsExactly(entry(
                            "next",
                            new AuditDifference(
                                    Instant.ofEpochSecond(10), "k = a, t = 1970-01-01T00:00:10Z", "4", "null")));
            assertThat(findings.sound()).containsExactly("k", "t", "x", "last");
            assertThat(findings.rows()).isEqualTo(1 + 2 + 3 + 4 + 5 + 6);
        }
    }

    @Test
    void aMeanOverTheTableOrTheGroupLeaks() {
        leaks(auditSteps("{mutate: {all: avg(x)}}, {group_by: k}, {mutate: {own: x - avg(x)}}"), "all", "own");
    }

    @Test
    void aJoinToASummaryOfTheWholeTableLeaks() {
        pipeline("""
                totals: {from: events, steps: [{group_by: k}, {summarise: {total: sum(x)}}]}
                result: {from: events, steps: [{join: {with: totals}}]}
                """);
        leaks(audit(), "total");
    }

    @Test
    void aRangeJoinLeaksIfItReachesPastTheTimeOfItsRow() {
        String tables = """
                others: {from: events, steps: [{rename: {y: x}}]}
                result: {from: events, steps: [{join: {with: others, by: k, on: %s}}, {drop: t_others}]}
                """;
        pipeline(tables.formatted("t_others > t and y <= 4 * x"));
        leaks(audit(), "y");
        pipeline(tables.formatted("t_others < t and 4 * y >= x"));
        passes(audit());
    }

    @Test
    void nearLeaksIfItsLayerHoldsLaterRows() {
        String tables = """
                events_by_place: {from: events, steps: [{mutate: {p: "st_point(x, 0)"}}]}
                fixed: {read: names.csv, steps: [{mutate: {p: "st_point(length(name), 0)"}}]}
                result: {from: events, steps: [{mutate: {lon: 2 * x, lat: 0}}, {near: {lon: lon, lat: lat, %s}}]}
                """;
        pipeline(tables.formatted("with: events_by_place, take: {other: x}"));
        leaks(audit(), "other");
        pipeline(tables.formatted("with: events_by_place, k: 2, take: {other: x}"));
        assertThat(audit().passed()).isFalse();
        pipeline(tables.formatted("with: fixed, k: 2, take: name, distance: m"));
        passes(audit());
    }

    @Test
    void aFeatureLeaksIfItsTablePeeks() {
        pipeline(
                """
                peeking: {from: events, steps: [{mutate: {next: lead(x) over (partition by k order by t)}}]}
                result: {from: events, steps: [{grid: {every: 5s}}, {features: [ahead, deep, honest]}]}
                """,
                "ahead: {from: peeking, value: sum(next)}",
                "deep: {from: ahead, value: max(ahead)}",
                "honest: {from: peeking, value: sum(x)}");
        leaks(audit(), "ahead", "deep");
    }

    @Test
    void aFilterOnTheFutureMakesRowsVanishOrAppear() {
        AuditFindings vanishing = auditSteps("{filter: lead(x) over (order by t) > x}");
        assertThat(vanishing.vanished())
                .hasValueSatisfying(
                        row -> assertThat(List.of(row.whole(), row.past())).containsExactly("1", "0"));
        assertThat(vanishing.appeared()).isEmpty();
        assertThat(vanishing.passed()).isFalse();

        AuditFindings appearing = auditSteps("{filter: x > avg(x) or t = min(t)}");
        assertThat(appearing.appeared()).isPresent();
        assertThat(appearing.passed()).isFalse();
    }

    @Test
    void aLookOneSecondAheadForOneRareKeyIsFoundAmongManyRows() {
        project.parquet(
                "ticks.parquet",
                "SELECT if(i BETWEEN 20000 AND 20099, 'rare', 'k' || i % 3) AS k, to_timestamp(i) AS t, i AS x FROM range(30000) r(i)");
        pipeline("""
                result:
                  read: ticks.parquet
                  time: t
                  key: k
                  steps:
                    - mutate:
                        soon: if(k = 'rare', max(x) over (order by t range between current row and interval 1 second following), x)
                """);
        AuditFindings findings = audit(8000, 4);
        leaks(findings, "soon");
        assertThat(findings.cutOffs().get(0)).isBefore(Instant.ofEpochSecond(10_000));
        assertThat(findings.cutOffs().get(3)).isAfter(Instant.ofEpochSecond(20_000));
    }

    @Test
    void aBarThatIsStampedWithItsStartLeaksUnlessItIsKnownAtItsEnd() {
        String bars = """
                result:
                  read: {path: events.csv, types: {t: epoch_s}}
                  time: t
                  %s
                  steps:
                    - mutate: {t: to_timestamp(epoch(t)::bigint // 20 * 20)}
                    - group_by: t
                    - summarise: {total: sum(x)}
                    - mutate: {closed: t + interval 20 second}
                """;
        pipeline(bars.formatted(""));
        leaks(audit(Project.DEFAULT, 4), "total");
        pipeline(bars.formatted("known_at: closed"));
        passes(audit());
    }

    @Test
    void aFeatureMayReadALabelOnlyOnceThatIsKnown() {
        pipeline(
                """
                labelled: {from: events, steps: [{label: {from: events, value: sum(x), lookahead: 20s}}]}
                result: {from: events, steps: [{grid: {every: 5s}}, {features: [early, late, n]}]}
                """,
                "early: {from: labelled, value: sum(label)}",
                "late: {from: labelled, value: sum(label), lag: 20s}",
                "n: {from: labelled, value: count(*)}");
        leaks(audit(), "early");
    }

    @Test
    void aJoinLeaksWhatWasNotKnownYetByKnownAtOrByTheEndOfTheDay() {
        project.file("late.csv", "t,seen,y\n10,70,1\n20,70,1\n30,70,1\n40,70,1\n")
                .file("days.csv", "day,z\n1970-01-01,5\n");
        pipeline("""
                late: {read: {path: late.csv, types: {t: epoch_s, seen: epoch_s}}, time: t, known_at: seen}
                days: {read: days.csv, time: day}
                result:
                  from: events
                  steps: [{mutate: {day: "t::date"}}, {join: {with: late, by: t}}, {join: {with: days, by: day}}, {drop: seen}]
                """);
        leaks(audit(), "y", "z");
    }

    @Test
    void aLeakIsFoundBeforeTheRowsHaveTheirTimeAndAfterTheyLoseIt() {
        pipeline("""
                raw: {read: events.csv, steps: [{mutate: {next: lead(x) over (order by t), last: lag(x) over (order by t)}}]}
                result: {from: raw, time: at, steps: [{mutate: {at: to_timestamp(t)}}, {select: [next, last]}]}
                """);
        AuditFindings findings = audit();
        leaks(findings, "next");
        assertThat(findings.sound()).containsExactly("last");
    }

    @Test
    void gridsLabelsAndSplitsPassAndWhatComesFromALabelIsExempt() {
        pipeline(
                """
                labelled:
                  from: events
                  until: "1970-01-01T00:01:30Z"
                  steps:
                    - grid: {every: 7s}
                    - label: {feature: price, lookahead: 10s}
                    - features: [price, now, bar, peak]
                    - filter: label > 1
                    - split: {test: "1970-01-01T00:00:50Z"}
                means: {from: labelled, steps: [{group_by: k}, {summarise: {mean: avg(label), twice: 2 * mean}}]}
                result:
                  from: labelled
                  steps:
                    - rename: {target: label}
                    - mutate: {gain: target - avg(target), before: lag(price) over (partition by k order by t)}
                    - join: {with: means}
                """,
                "price: {from: events, value: x}",
                "now: {from: events, value: sum(x), inclusive: true}",
                "bar: {from: events, value: max(x), every: 20s}",
                "peak: {from: bar, value: max(bar)}");
        for (long blockRows : new long[] {Project.DEFAULT, 8}) {
            AuditFindings findings = passes(audit(blockRows, 3));
            assertThat(findings.exempt()).containsExactly("target", "gain", "mean", "twice");
            assertThat(findings.sound()).containsExactly("k", "t", "price", "now", "bar", "peak", "split", "before");
        }
    }

    @Test
    void aLabelExemptsNeitherItsNeighboursNorWhatTakesItsName() {
        leaks(
                auditSteps(
                        "{grid: {every: 10s}}, {features: price}, {label: {feature: price, lookahead: 1s}}, {filter: label > 0},"
                                + " {mutate: {next: lead(price) over (order by t), label: max(price)}}",
                        "price: {from: events, value: x}"),
                "label",
                "next");
    }

    @Test
    void tiesDuplicatesNanAndRoundingPass() {
        project.file("events.csv", "k,t,x\na,10,0.1\na,10,0.1\na,10,NaN\n,20,0.2\nb,20,\nb,30,Infinity\nb,40,0.3\n");
        passes(auditSteps(
                "{features: total}, {mutate: {list: '[x]', nothing: 'null', noisy: x * (1 + 1e-12 * count(*))}}",
                "total: {from: events, value: sum(x), inclusive: true}"));
        leaks(auditSteps("{mutate: {small: x * (1 + 1e-7 * count(*))}}"), "small");
    }

    @Test
    void aTimeThatAStepMakesOrCorrectsPasses() {
        pipeline("""
                raw: {read: events.csv}
                made: {from: raw, time: t, key: k, steps: [{mutate: {t: to_timestamp(t)}}, {mutate: {t: t - interval 5 hour}}]}
                result: {from: made, steps: [{features: total}]}
                """, "total: {from: made, value: sum(x)}");
        assertThat(passes(audit()).sound()).containsExactly("k", "t", "x", "total");
    }

    @Test
    void rowsThatBecameKnownLatePass() {
        project.file("late.csv", "k,t,seen\na,10,45\na,20,20\na,30,\na,40,41\n");
        String late =
                "result: {read: {path: late.csv, types: {t: epoch_s, seen: epoch_s}}, time: t, known_at: seen, steps: [%s]}";
        pipeline(late.formatted("{features: total}, {drop: seen}"), "total: {from: events, value: sum(x)}");
        assertThat(passes(audit()).uncheckedRows()).isEmpty();
        pipeline(late.formatted("{drop: seen}, {features: total}"), "total: {from: events, value: sum(x)}");
        assertThat(passes(audit()).uncheckedRows()).contains("the column of 'known_at' was dropped");
    }

    @Test
    void whatComesFromATableWithoutTimeIsUnchecked() {
        pipeline("""
                names: {read: names.csv}
                named: {from: events, steps: [{join: {with: names}}]}
                result: {from: named, steps: [{mutate: {loud: upper(name)}}, {features: [who, total]}, {filter: "name <> 'Bo'"}]}
                """, "who: {from: named, value: name}", "total: {from: named, value: sum(x)}");
        AuditFindings findings = passes(audit());
        assertThat(findings.unchecked()).containsOnlyKeys("name", "loud", "who");
        assertThat(findings.uncheckedRows()).contains("read from 'names' without a time");
        assertThat(findings.sound()).containsExactly("k", "t", "x", "total");

        assertThat(auditSteps("{count: k}").unchecked())
                .containsEntry("n", "the rows have no time after result, step 1 (count)");
    }

    @Test
    void anAuditThatComparesNothingDoesNotPass() {
        AuditFindings findings = auditSteps("{filter: x < 0}");
        assertThat(findings.rows()).isZero();
        assertThat(findings.passed()).isFalse();

        pipeline("result: {read: names.csv}");
        assertThatThrownBy(this::audit).hasMessageContaining("the rows of 'result' have no time");
    }

    @Test
    void outputsTheCacheAndTheReasonsOfAPlanStayAsTheyWere() {
        String yaml = """
                tables:
                  result:
                    read: {path: events.csv, types: {t: epoch_s}, bad_rows: reject}
                    time: t
                    steps: [{mutate: {m: %s(x)}}]
                    write: out/result.csv
                """;
        project.pipeline(yaml.formatted("avg"));
        audit();
        assertThat(project.path("out")).doesNotExist();
        assertThat(project.path("rejects")).doesNotExist();

        project.run();
        project.pipeline(yaml.formatted("max"));
        List<PlannedStage> plan = project.plan();
        List<String> files = project.filesIn("");
        List<String> output = project.lines("out/result.csv");
        leaks(audit(), "m");
        assertThat(project.filesIn("")).isEqualTo(files);
        assertThat(project.lines("out/result.csv")).isEqualTo(output);
        assertThat(project.plan())
                .isEqualTo(plan)
                .anyMatch(stage -> stage.reason().equals("its definition changed"));
    }

    @Test
    void cutOffsShareTheWorkOnEarlierBlocks() {
        project.parquet("ticks.parquet", "SELECT i % 3 AS k, to_timestamp(i) AS t, i AS x FROM range(640) r(i)");
        project.pipeline("""
                tables:
                  ticks: {read: ticks.parquet, time: t, key: k}
                  result: {from: ticks, steps: [{features: total}], write: out/result.csv}
                features: {total: {from: ticks, value: sum(x), window: 5s}}
                """);
        AtomicInteger windows = new AtomicInteger();
        try (PipelineRunner runner = project.open(40, new Progress() {
            @Override
            public void taskFinished(String stage) {
                windows.addAndGet(stage.endsWith("windows") ? 1 : 0);
            }
        })) {
            passes(runner.audit("result", 8));
            int inAudit = windows.getAndSet(0);
            runner.run(List.of());
            assertThat(inAudit).isBetween(windows.get(), 3 * windows.get()).isPositive();
        }
    }
}
