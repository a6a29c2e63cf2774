package dev.millrace.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.live.LiveOptions;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.internal.step.features.AggregatorTest;
import dev.millrace.result.LiveAuditFindings;
import dev.millrace.result.LiveDifference;
import dev.millrace.result.SourceLocation;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

public class LiveAuditTest extends ProjectTest {
    private LiveAuditFindings audit(int sample, long blockRows) {
        try (PipelineRunner runner = project.open(blockRows)) {
            SourceText name = new SourceText("training", new SourceLocation("test", 0, 0));
            return runner.auditLive(name, sample, LiveOptions.DEFAULT.withRecentEvents(4));
        }
    }

    /** An event each minute, of which every seventh is known an hour later, in no order. */
    private void events(int count) {
        project.parquet("events.parquet", """
                SELECT 'k' || i %% 3 AS k, TIMESTAMPTZ '2024-01-01 00:00:00Z' + to_minutes(i) AS t, epoch(t)::BIGINT AS seconds,
                    if(i %% 7 = 0, t + INTERVAL 1 HOUR, t) AS known, i * i %% 11 / 7 AS x
                FROM range(%d) r(i) ORDER BY hash(i)
                """.formatted(count));
    }

    @Test
    void passesWithLateEventsAndStepsThatDropOrRepeatRows() {
        events(120);
        project.file("tags.csv", "k,tag\nk0,b\nk0,a\nk1,c\n").pipeline("""
                tables:
                  events: {read: events.parquet, time: t, key: k, known_at: known}
                  tags: {read: tags.csv}
                  training:
                    from: events
                    steps:
                      - select: [k, t, known]
                      - features: [total, recent, means]
                      - label: {from: events, value: sum(x), lookahead: 5m, wait: 1m}
                      - filter: total > 1
                      - join: {with: tags, by: k}
                features:
                  total: {from: events, value: sum(x)}
                  recent: {from: events, value: avg(x), window: 10m, inclusive: true}
                  means: {from: recent, value: "last_k(recent, 3)"}
                """);

        for (long blockRows : new long[] {Project.DEFAULT, 56}) {
            LiveAuditFindings findings = audit(1000, blockRows);

            assertThat(findings.passed()).as(findings.toString()).isTrue();
            assertThat(findings.equal()).containsExactly("k", "t", "known", "total", "recent", "means", "tag");
            assertThat(findings.rows()).isEqualTo(120).isEqualTo(findings.trainingRows());
            // Those of the minutes 63, 70 and so on up to 119 are not yet known at the last row.
            assertThat(findings.events()).isEqualTo(111);
        }
        assertThat(project.path("out")).doesNotExist();
    }

    @Test
    void passesWithTiesAmongEventsThatAreUnitedAndJoined() {
        project.file("z.csv", "t,g,x\n2024-01-01,b,5\n2024-01-02,a,9\n2024-01-02,b,1\n")
                .file("a.csv", "t,g,x\n2024-01-02,b,3\n2024-01-01,a,7\n2024-01-03,a,2\n")
                .file("fees.csv", "g,fee\nb,20\na,30\nb,10\n")
                .file("asks.csv", "t\n2024-01-02\n2024-01-03\n2024-01-04\n")
                .pipeline("""
                tables:
                  fees: {read: fees.csv}
                  more: {read: a.csv, time: t}
                  events: {read: z.csv, time: t, steps: [union_all: more, join: {with: fees, by: g}]}
                  training: {read: asks.csv, time: t, steps: [features: latest]}
                features:
                  latest: {from: events, value: "last_k(x + fee, 4)"}
                """);

        LiveAuditFindings findings = audit(10, Project.DEFAULT);

        assertThat(findings.passed()).as(findings.toString()).isTrue();
        assertThat(findings.equal()).contains("latest");
        assertThat(findings.events()).isEqualTo(6);
    }

    @Test
    void aPredictionStaysWithItsRowWhereStepsDropAndRepeatRows() {
        events(30);
        project.file("tags.csv", "k,tag\nk0,1\nk0,2\nk1,3\n").pipeline("""
                tables:
                  events: {read: events.parquet, time: t, key: k}
                  tags: {read: tags.csv}
                  tagged: {from: events, steps: [features: [total], filter: total > 1, join: {with: tags, by: k}]}
                  models: {from: tagged, steps: [fit: {model: lm, formula: x ~ total + tag}]}
                  training: {from: tagged, steps: [predict: {with: models}]}
                features:
                  total: {from: events, value: sum(x)}
                """);

        LiveAuditFindings findings = audit(1000, Project.DEFAULT);

        assertThat(findings.passed()).as(findings.toString()).isTrue();
        assertThat(findings.equal()).contains("fit", "se");
    }

    @Test
    void takesASpreadOutSampleAndFindsTimesThatStepsMake() {
        events(600);
        project.pipeline("""
                tables:
                  raw: {read: events.parquet, steps: [select: [k, seconds, x], filter: x > 0.2]}
                  events: {from: raw, steps: [mutate: {ts: to_timestamp(seconds)}], time: ts, key: k}
                  training: {from: events, steps: [grid: {every: 1m}, features: [total]]}
                features:
                  total: {from: events, value: sum(x), window: 10m}
                """);

        LiveAuditFindings findings = audit(60, 280);

        assertThat(findings.passed()).as(findings.toString()).isTrue();
        assertThat(findings.rows()).isEqualTo(60);
        assertThat(findings.trainingRows()).isGreaterThan(1700);
        assertThat(findings.instants().stream()
                        .map(at -> at.getEpochSecond() / 7200)
                        .distinct())
                .hasSize(5);
        assertThat(audit(60, Project.DEFAULT).instants()).isEqualTo(findings.instants());
    }

    /** An event cannot take its place inside the merged state of a user's aggregate. */
    @Test
    void loadsTheHistoryAgainForAnEventThatIsTooLate() {
        project.parquet("events.parquet", """
                SELECT TIMESTAMPTZ '2024-01-01 00:00:00Z' + to_minutes(i) AS t, t + to_minutes(if(i = 3, 40, 0)) AS known,
                    if(i = 3, 100, i % 5) AS x
                FROM range(60) r(i)
                """);
        project.file("src/Drawdown.java", AggregatorTest.DRAWDOWN).pipeline("""
                code: src/
                aggregates: {drawdown: {class: Drawdown}}
                tables:
                  events: {read: events.parquet, time: t, known_at: known}
                  training: {read: events.parquet, time: t, steps: [features: [fall]]}
                features:
                  fall: {from: events, value: drawdown(x)}
                """);

        LiveAuditFindings findings = audit(100, Project.DEFAULT);

        assertThat(findings.passed()).as(findings.toString()).isTrue();
        assertThat(findings.reloads()).isEqualTo(1);
    }

    @Test
    void failsOnAFunctionThatIsNotPure() {
        events(6);
        project.java("Clock", """
                public record Clock() implements RowMap {
                    public Mapper declare(Columns columns) {
                        Out.OfLong now = columns.writeLong("now");
                        return () -> now.set(System.nanoTime());
                    }
                }
                """).pipeline("""
                code: src/
                tables:
                  events: {read: events.parquet, time: t, key: k, steps: [map: {class: Clock}]}
                  training: {read: events.parquet, time: t, steps: [select: [k, t], features: [stamp, total]]}
                features:
                  stamp: {from: events, value: now}
                  total: {from: events, value: sum(x)}
                """);

        LiveAuditFindings findings;
        try (Millrace millrace = project.millrace().open()) {
            findings = millrace.load("pipeline.yaml").table("training").auditLive(100);
        }

        assertThat(findings.passed()).isFalse();
        assertThat(findings.equal()).containsExactly("k", "t", "total");
        LiveDifference first = findings.differences().get("stamp");
        assertThat(first.key()).isEqualTo("k = k0");
        assertThat(first.at()).isEqualTo(Instant.parse("2024-01-01T00:03:00Z"));
        assertThat(first.rows()).isEqualTo(3);
        assertThat(Long.parseLong(first.live())).isNotEqualTo(Long.parseLong(first.batch()));
    }

    @Test
    void failsOnTiesThatArriveInAnotherOrderThanTheFilesHaveUntilAnOrderSettlesThem() {
        project.file("events.csv", "t,known,x\n2024-01-01,2024-01-05,2\n2024-01-01,2024-01-03,1\n")
                .file("rows.csv", "t\n2024-01-04\n2024-01-09\n");
        String pipeline = """
                tables:
                  events: {read: events.csv, time: t, known_at: known%s}
                  training: {read: rows.csv, time: t, steps: [features: [latest]%s]}
                features:
                  latest: {from: events, value: x}
                """;
        Instant at = Instant.parse("2024-01-09T00:00:00Z");

        project.pipeline(pipeline.formatted("", ""));
        assertThat(audit(10, Project.DEFAULT).differences())
                .isEqualTo(Map.of("latest", new LiveDifference("", at, "1", "2", 1)));
        project.pipeline(pipeline.formatted("", ", filter: latest = 1"));
        assertThat(audit(10, Project.DEFAULT).rowCounts()).contains(new LiveDifference("", at, "1", "0", 1));
        project.pipeline(pipeline.formatted(", order: known", ""));
        assertThat(audit(10, Project.DEFAULT).passed()).isTrue();
    }

    @Test
    void refusesWhatCannotBeServed() {
        events(6);
        project.pipeline("""
                tables:
                  events: {read: events.parquet, time: t, key: k}
                  training: {from: events, steps: [features: [total], mutate: {share: total / sum(total)}]}
                features:
                  total: {from: events, value: sum(x)}
                """);

        assertThatThrownBy(() -> audit(10, Project.DEFAULT))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("the step 'mutate' cannot be scored or served");
    }

    @Test
    void floatsMayDifferOnlyInTheirLastDigits() {
        ValueComparison floats = new ValueComparison(Optional.of(new FloatTolerance(2)));

        assertThat(floats.matches("0.30000000000000004", "0.3")).isTrue();
        assertThat(floats.matches("1.0E-10", "-0.0")).isTrue();
        assertThat(floats.matches("[1.0, NULL, 1e+20]", "[1.0000000000000002, NULL, 1.00000000001e+20]"))
                .isTrue();
        assertThat(floats.matches("100.0", "100.000001")).isFalse();
        assertThat(floats.matches("[1.0, NULL]", "[NULL, 1.0]")).isFalse();
        assertThat(floats.matches("Infinity", "-Infinity")).isFalse();
        assertThat(floats.matches("NaN", "0.0")).isFalse();
        assertThat(floats.matches(null, "0.0")).isFalse();
        assertThat(new ValueComparison(Optional.empty()).matches("10000000000000", "10000000000001"))
                .isFalse();
    }
}
