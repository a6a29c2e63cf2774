package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    private record Outcome(int exit, String out, String err) {}

    @TempDir
    Path folder;

    private String pipeline;

    @BeforeEach
    void writeProject() throws IOException {
        Files.writeString(folder.resolve("data.csv"), "who,x\n\"a,\u001b\",1\nbo,\ncy,3\n");
        pipeline = Files.writeString(folder.resolve("pipeline.yaml"), """
                params: {least: 0}
                tables:
                  rows: {read: data.csv}
                  result: {from: rows, steps: [{filter: "x > ${least}"}], write: out/result.csv}
                """).toString();
    }

    private static Outcome millrace(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.execute(arguments, new PrintWriter(out), new PrintWriter(err));
        return new Outcome(exit, out.toString(), err.toString());
    }

    @Test
    void runKeepsStandardOutputForJsonAndSaysWhenNothingRan() {
        Outcome first = millrace("run", pipeline, "--set", "least=1", "--verbose");
        assertThat(first.exit()).isZero();
        assertThat(first.out()).isEmpty();
        assertThat(first.err()).contains("result: write: 1 task run", "result: 1 row written to", "3 tasks run");

        Outcome second = millrace("run", pipeline, "--set", "least=1", "--json");
        JsonObject json = JsonParser.parseString(second.out()).getAsJsonObject();
        assertThat(json.get("tasks").toString()).isEqualTo("{\"run\":0,\"reused\":3}");
        assertThat(json.getAsJsonObject("tables").get("result").toString()).startsWith("{\"rows\":1,\"rejected\":0");
        assertThat(second.err()).contains("no task ran");
    }

    @Test
    void scorePrintsOrWritesAndFailsWhenStale() throws IOException {
        Files.writeString(folder.resolve("data.csv"), "who,t\nann,2024-01-01\nann,2024-01-02\n");
        Files.writeString(Path.of(pipeline), """
                tables:
                  rows: {read: data.csv, time: t, key: who}
                  training: {from: rows, steps: [features: n]}
                features:
                  n: {from: rows, value: count(*)}
                """);
        String at = "--at=2024-01-03";
        String output = "--output=" + folder.resolve("scores.csv");
        assertThat(millrace("score", pipeline, "training", at).out()).isEqualTo("who,t,n\nann,2024-01-03,2\n");
        assertThat(millrace("score", pipeline, "training", at, "--format=json").out())
                .isEqualToIgnoringWhitespace("[{\"who\":\"ann\",\"t\":\"2024-01-03\",\"n\":2}]");
        assertThat(millrace("score", pipeline, "training", at, "--format=table").out())
                .contains("ann");
        assertThat(millrace("score", pipeline, "training", at, output, "--format=json")
                        .exit())
                .isEqualTo(2);

        for (String path : List.of("scores.xlsx", "scores/")) {
            assertThat(millrace("score", pipeline, "training", at, "--output=" + folder + "/" + path)
                            .err())
                    .contains("1 row written");
        }

        Outcome stale = millrace("score", pipeline, "training", output);
        assertThat(stale.exit()).isEqualTo(1);
        assertThat(stale.err()).contains("'rows' is stale", "2024-01-02");
        assertThat(folder.resolve("scores.csv")).doesNotExist();
        assertThat(millrace("score", pipeline, "training", at, output).err()).contains("1 row written");
    }

    @Test
    void planWritesNoOutputAndSaysWhatWouldRun() {
        assertThat(millrace("plan", pipeline).out())
                .containsPattern("rows: convert +1 +0 +will run: it has not run before")
                .containsPattern("result: write +\\? +\\? +after rows: convert");
        assertThat(folder.resolve("out")).doesNotExist();

        millrace("run", pipeline);
        assertThat(millrace("plan", pipeline).out())
                .containsPattern("result: write +1 +1 +cached")
                .contains("no task would run");
    }

    @Test
    void planSaysThatAMissingRejectsFileWouldBePublished() throws IOException {
        Files.writeString(folder.resolve("data.csv"), "who,x\nann,1\nbo\n");
        Files.writeString(Path.of(pipeline), "tables: {t: {read: {path: data.csv, bad_rows: reject}, write: t.csv}}");
        millrace("run", pipeline);
        assertThat(millrace("plan", pipeline).out()).contains("Up to date");

        Files.delete(folder.resolve("rejects/pipeline/t.csv"));
        assertThat(millrace("plan", pipeline).out())
                .containsPattern("t, rejects: publish .*t.csv' is missing")
                .contains("an output would be published again");
    }

    @Test
    void planDrawsTablesFeaturesAndStagesWithNamesAsText() throws IOException {
        Files.writeString(folder.resolve("data.csv"), "t,x\n2024-01-01 00:00:00,1\n");
        Files.writeString(Path.of(pipeline), """
                tables:
                  rows: {read: data.csv, time: t}
                  "a\\"]#<b>\\n": {from: rows, steps: [{features: twice}], write: out.csv}
                features:
                  price: {from: ROWS, value: x}
                  peak: {from: price, value: max(price)}
                  twice: {value: 2 * peak}
                """);

        assertThat(millrace("plan", pipeline, "--format", "mermaid")
                        .out()
                        .lines()
                        .map(String::strip))
                .startsWith(
                        "flowchart LR",
                        "n0[(\"rows\")]",
                        "n1[(\"a#34;#93;#35;#60;b#62;#92;n\")]",
                        "n2([\"price\"])",
                        "n3([\"peak\"])",
                        "n4([\"twice\"])",
                        "n0 ==> n1",
                        "n4 --> n1",
                        "n0 --> n2",
                        "n2 --> n3",
                        "n3 --> n4")
                .contains(
                        "n0_stages1[\"rows: convert<br>1 task, 0 cached<br>will run: it has not run before\"]:::would_run",
                        "n0_stages -.- n0");
        assertThat(millrace("plan", pipeline, "rows", "--format", "mermaid").out())
                .doesNotContain("price");
    }

    @Test
    void aLiveAuditNamesTheFirstDifferenceOfEachColumn() throws IOException {
        Files.writeString(
                folder.resolve("data.csv"), "k,t,known,x\na,2024-01-01,2024-01-05,2\na,2024-01-01,2024-01-03,1\n");
        Files.writeString(folder.resolve("rows.csv"), "k,t\na,2024-01-04\na,2024-01-09\n");
        Files.writeString(Path.of(pipeline), """
                tables:
                  events: {read: data.csv, time: t, key: k, known_at: known}
                  tied: {read: rows.csv, time: t, steps: [features: [latest, total]]}
                  sound: {read: rows.csv, time: t, steps: [features: [total]]}
                features:
                  latest: {from: events, value: x}
                  total: {from: events, value: sum(x)}
                """);

        Outcome tied = millrace("audit", pipeline, "tied", "--live");
        assertThat(tied.exit()).isEqualTo(1);
        assertThat(tied.out()).startsWith("""
                Replayed 2 events, and compared 2 training rows at 2 instants, from 2024-01-04T00:00:00Z to 2024-01-09T00:00:00Z.

                DIFFERS    latest, in 1 row
                           first at 2024-01-09T00:00:00Z, where k = a
                           batch: 1
                           live:  2
                equal      k, t, total

                Failed: 'tied' would not be served as it was trained.""");
        Outcome sound = millrace("audit", pipeline, "sound", "--live", "--sample", "1");
        assertThat(sound.exit()).isZero();
        assertThat(sound.out()).contains("a sample of 1 row of the 2 training rows", "Passed");
        assertThat(millrace("audit", pipeline, "sound", "--live", "--cut-offs", "3")
                        .exit())
                .isEqualTo(2);
        assertThat(millrace("audit", pipeline, "sound", "--live", "--sample", "0")
                        .exit())
                .isEqualTo(2);
        assertThat(millrace("audit", pipeline, "sound", "--sample", "3").exit()).isEqualTo(2);
    }

    @Test
    void auditReportsOnStandardOutputAndFailsOnALeakOrOnNoRows() throws IOException {
        Files.writeString(folder.resolve("data.csv"), "t,x\n2024-01-01 00:00:00,1\n2024-01-02 00:00:00,3\n");
        Files.writeString(Path.of(pipeline), """
                tables:
                  rows: {read: data.csv, time: t}
                  result: {from: rows, steps: [{mutate: {mean: avg(x)}}]}
                  none: {from: rows, steps: [{filter: x < 0}]}
                """);

        assertThat(millrace("audit", pipeline, "result")).isEqualTo(new Outcome(1, """
                Compared 3 rows at 2 cut-offs, from 2024-01-01T00:00:00Z to 2024-01-02T00:00:00Z.

                LEAK       mean
                           where t = 2024-01-01T00:00:00Z
                           with all the data: 2.0
                           with what was known at 2024-01-01T00:00:00Z: 1.0
                unchanged  t, x

                Failed: 'result' depends on the future.
                """, ""));
        assertThat(millrace("audit", pipeline, "rows").exit()).isZero();
        assertThat(millrace("audit", pipeline, "none"))
                .matches(outcome -> outcome.exit() == 1 && outcome.out().startsWith("Not audited"));
        assertThat(millrace("audit", pipeline, "rows", "--cut-offs", "0").exit())
                .isEqualTo(2);
    }

    @Test
    void showPrintsATableCsvOrJson() {
        Outcome table = millrace("show", pipeline, "rows", "--limit", "2");
        assertThat(table.out().lines())
                .containsExactly(
                        "3 rows, 2 columns, 1 shard",
                        "who           x",
                        "text    integer",
                        "------  -------",
                        "a,\\x1b        1",
                        "bo         null",
                        "... and 1 more row");
        assertThat(table.err()).contains("more rows");
        assertThat(millrace("show", pipeline, "rows", "--format", "csv", "--block-rows", "1")
                        .out())
                .isEqualTo("who,x\n\"a,\u001b\",1\nbo,\ncy,3\n");
        assertThat(JsonParser.parseString(millrace("show", pipeline, "result", "--format", "json", "--set", "least=1")
                                .out())
                        .toString())
                .isEqualTo("[{\"who\":\"cy\",\"x\":3}]");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void faultsHaveTheirExitCodeAndNoStackTrace() throws IOException {
        List<Outcome> mistakes = List.of(
                millrace(),
                millrace("rnu", pipeline),
                millrace("run", "nowhere.yaml"),
                millrace("run", pipeline, "reslt"),
                millrace("run", pipeline, "--parallelism", "0"),
                millrace("run", pipeline, "--memory", "lots"),
                millrace("run", pipeline, "--memory", "100m"),
                millrace("run", pipeline, "--master", "local"),
                millrace("run", pipeline, "--engine", "flink"),
                millrace("run", pipeline, "--block-rows", "many"));
        assertThat(mistakes).allSatisfy(outcome -> {
            assertThat(outcome.exit()).isEqualTo(2);
            assertThat(outcome.err()).containsPattern("(?m)^error: ").doesNotContain("\tat ");
        });

        Files.writeString(folder.resolve("data.csv"), "who,x\n1,2,3\n");
        Outcome failure = millrace("run", pipeline);
        assertThat(failure.exit()).isEqualTo(1);
        assertThat(failure.err()).startsWith("error: data.csv:2:").hasLineCount(1);
    }

    @Test
    void theSummaryAddsUpTheRejectedRows() throws IOException {
        Files.writeString(folder.resolve("data.csv"), "who,x\nann,1\nbo\ncy,0\n");
        Files.writeString(
                Path.of(pipeline),
                "tables: {t: {read: {path: data.csv, bad_rows: reject}, steps: [{filter: x > 0}], write: t.csv}}");

        Outcome outcome = millrace("run", pipeline, "--json");

        assertThat(outcome.err()).contains("t: 3 rows read, 2 kept, 1 rejected (see ", "rejects/pipeline/t.csv");
        assertThat(outcome.out()).contains("\"t\":{\"rows\":1,\"rejected\":1,\"read\":3,");
    }

    @Test
    void cleanSaysWhatItFreed() {
        millrace("run", pipeline, "--set", "least=1");
        millrace("run", pipeline);

        assertThat(millrace("clean", pipeline).err()).startsWith("Freed 2 files");
        assertThat(millrace("clean", pipeline).err()).startsWith("Nothing to free");
    }

    @Test
    void helpAndVersionGoToStandardOutput() {
        assertThat(millrace("--help").out()).contains("run", "plan", "show", "Exit codes");
        assertThat(millrace("run", "--help").out()).contains("--set", "--json");
        assertThat(millrace("score", "--help").out()).contains("--output", "xlsx", "gpkg", "folder");
        assertThat(millrace("--version").out()).matches("millrace \\d.*\\n");
    }
}
