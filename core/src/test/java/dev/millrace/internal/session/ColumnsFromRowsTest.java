package dev.millrace.internal.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Completion;
import dev.millrace.Label;
import dev.millrace.Millrace;
import dev.millrace.Pivot;
import dev.millrace.Table;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.report.TableReport;
import dev.millrace.result.AuditFindings;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.PlannedStage.Status;
import dev.millrace.result.Progress;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What each command does with a table whose columns depend on its rows. */
class ColumnsFromRowsTest extends ProjectTest {
    private static final String DATA = """
            day,kind,x
            2024-01-01,a,1
            2024-01-01,b,2
            2024-01-02,a,3
            2024-01-03,b,4
            """;

    private static final String PIPELINE = """
            tables:
              result:
                read: asking.csv
                time: day
                steps: [features: [total]]
                write: out/result.csv
              events: {read: data.csv, time: day}
              wide:
                from: events
                steps: [distinct: [day, kind], pivot_wider: {names_from: kind, values_from: x, fill: 0}]
                write: out/wide.csv
            features:
              total: {from: wide, value: sum(a + b)}
            """;

    private void setUp(String pipeline) {
        project.file("data.csv", DATA).file("asking.csv", "day\n2024-01-03\n").pipeline(pipeline);
    }

    private RunReport report() {
        List<RunReport> reports = new ArrayList<>();
        project.commands(Project.DEFAULT).report(Progress.SILENT, note -> {}, project.path("report.html"), report -> {
            reports.add(report);
            return ReportFile.MARKER;
        });
        return reports.get(0);
    }

    @Test
    void aPlanRunsNoStepAndARunDoesItsWorkOnce() {
        setUp(PIPELINE);
        List<PlannedStage> before = project.plan();
        assertThat(before)
                .filteredOn(stage -> stage.status() == Status.RAN)
                .allMatch(stage -> stage.name().endsWith("inspect"));
        assertThat(before)
                .anyMatch(stage -> stage.name().startsWith("result: its columns") && stage.status() == Status.UNKNOWN);
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            assertThat(runner.definitions(List.of("wide")))
                    .extracting(PipelineGraphNode::name)
                    .containsExactly("events", "wide");
        }

        assertThat(project.commands(Project.DEFAULT)
                        .run(Progress.SILENT, List.of(), () -> {})
                        .tasksRun())
                .isPositive();
        assertThat(project.lines("out/result.csv")).containsExactly("day,total", "2024-01-03,6");
        project.clean(Project.DEFAULT);
        assertThat(project.plan()).allMatch(stage -> stage.status() == Status.CACHED);
        assertThat(report().changes()).isEmpty();
        assertThat(report().tables()).hasSize(3);

        project.file("data.csv", DATA + "2024-01-03,c,5\n");
        RunReport outdated = report();
        assertThat(outdated.changes()).isNotEmpty();
        assertThat(outdated.tables()).extracting(TableReport::name).containsExactly("result", "events", "wide");
        assertThat(outdated.tables().get(2).gap().orElseThrow()).contains("Its columns depend on rows");
        assertThat(project.tasksRun(Project.DEFAULT)).containsEntry("wide, step 1 (distinct): first rows", 1);
        assertThat(project.lines("out/wide.csv")).contains("day,a,b,c", "2024-01-03,0,4,5");

        project.file("data.csv", DATA.replace(",b,", ",c,"));
        assertThat(project.fault(MillraceException.Kind.MISTAKE)).contains("unknown column 'b'");
    }

    @Test
    void aCommandComputesNoPivotThatItDoesNotNeed() {
        setUp(PIPELINE.replace("distinct: [day, kind]", "mutate: {x: kind::integer}"));
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            assertThat(runner.run(List.of("events")).targets()).hasSize(1);
        }
        assertThat(project.failure()).contains("kind::integer");
        setUp(PIPELINE.replace("distinct: [day, kind]", "mutate: {x: kind::integer}")
                .replaceAll(" *write: .*\n", ""));
        assertThat(project.fault(MillraceException.Kind.MISTAKE)).contains("nothing to do");
    }

    @Test
    void aReportWithInsightsShowsNoNameFromTheRows() {
        setUp(PIPELINE.replace("features:\n", """
                  filled: {from: wide, steps: [complete: {columns: "*"}], write: out/filled.csv}
                  kinds: {from: events, steps: [distinct: [kind], mutate: {town: 1}]}
                  compared:
                    from: events
                    steps: [insights: {subject: kind, profiles: kinds, peers: [{name: all, by: [town]}], ask: {spent: {value: sum(x), say: Spent}}}]
                features:
                """));
        project.file("data.csv", DATA + "2024-01-03,secret,5\n");
        project.commands(Project.DEFAULT).run(Progress.SILENT, List.of(), () -> {});
        RunReport report = report();
        assertThat(report.toString()).contains("(complete)").doesNotContain("secret");
        assertThat(report.tables())
                .filteredOn(table -> table.name().equals("wide"))
                .singleElement()
                .satisfies(wide -> assertThat(wide.gap().orElseThrow()).contains("List the 'names'"));
    }

    @Test
    void scoringReadsAPivotButRefusesOneAfterTheFeatures() {
        setUp(PIPELINE);
        try (Millrace millrace = project.millrace().open()) {
            Table training = millrace.load("pipeline.yaml").table("result");
            assertThat(training.score().at("2024-01-04").collect().longs("total"))
                    .containsExactly(10);
            assertThatThrownBy(training.pivotLonger(List.of("total"), "name", "value")
                            .score()::collect)
                    .hasMessageContaining("'pivot_longer' cannot be scored");
            assertThatThrownBy(training::live).hasMessageContaining("distinct");
        }
    }

    @Test
    void anAuditFollowsValuesThroughEachStep() {
        setUp(PIPELINE);
        try (Millrace millrace = project.millrace().open()) {
            Table events = millrace.read("data.csv").time("day");
            Table wide = events.pivotWider(Pivot.of("kind", "x").fill(0));
            assertThat(wide.columns()).containsExactly("day", "a", "b");
            assertThat(wide.audit(2).sound()).contains("a", "b");
            Table leaking = events.mutate("x", "x / sum(x)");
            assertThat(leaking.pivotWider(Pivot.of("kind", "x").names("a"))
                            .audit(2)
                            .leaks())
                    .containsOnlyKeys("a");
            Label next = Label.over(events, "count(*)", "1d");
            List<String> stacked = List.of("x", "label");
            AuditFindings withLeak =
                    leaking.label(next).pivotLonger(stacked, "name", "value").audit(2);
            assertThat(withLeak.leaks()).containsOnlyKeys("value");
            assertThat(withLeak.exempt()).isEmpty();
            Table withLabels = events.label(next).pivotLonger(stacked, "name", "value");
            assertThat(withLabels.audit(2).exempt()).containsExactly("value");
            AuditFindings wideAgain =
                    withLabels.pivotWider(Pivot.of("name", "value")).audit(2);
            assertThat(wideAgain.exempt()).containsExactly("x", "label");
            assertThat(wideAgain.sound()).containsExactly("day", "kind");

            project.file("data.csv", DATA + "2024-01-03,c,5\n");
            assertThat(events.complete(Completion.of("day", "kind")).audit(2).vanished())
                    .isPresent();
        }
    }
}
