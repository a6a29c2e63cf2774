package dev.millrace.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.RunSummary;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class ReuseTest extends ProjectTest {
    private static final String PIPELINE = """
            tables:
              events: {read: "day-*.csv", time: t, key: k}
              result: {from: events, steps: [{features: [total]}], write: out/result.csv}
            features:
              total: {from: events, value: sum(x), window: 1h}
            """;

    @BeforeEach
    void runOnce() {
        project.file("day-1.csv", "k,t,x\na,2024-01-01 00:00,1\na,2024-01-01 00:30,2\n")
                .pipeline(PIPELINE);
        assertThat(reasons()).contains("it has not run before", "after events: convert");
        RunSummary first = project.run();
        assertThat(first.tasksRun()).isPositive();
        assertThat(first.tasksReused())
                .as("the inspection that the plan needed")
                .isEqualTo(1);
    }

    private List<String> reasons() {
        return project.plan().stream()
                .map(PlannedStage::reason)
                .filter(reason -> !reason.isEmpty())
                .toList();
    }

    @Test
    void aSecondRunRunsNoTaskAndLeavesTheOutputAlone() throws IOException {
        Object inode = Files.getAttribute(project.path("out/result.csv"), "unix:ino");
        project.pipeline("# A comment moves every line.\n" + PIPELINE);
        Files.setLastModifiedTime(project.path("day-1.csv"), FileTime.fromMillis(0));

        RunSummary second = project.run();

        assertThat(second.tasksRun()).isZero();
        assertThat(second.tasksReused()).isPositive();
        assertThat(Files.getAttribute(project.path("out/result.csv"), "unix:ino"))
                .isEqualTo(inode);
        assertThat(reasons()).isEmpty();
    }

    @Test
    void anEditThatKeepsTheSizeAndTheModificationTimeIsNoticed() throws IOException {
        FileTime modified = Files.getLastModifiedTime(project.path("day-1.csv"));
        project.file("day-1.csv", "k,t,x\na,2024-01-01 00:00,7\na,2024-01-01 00:30,2\n");
        Files.setLastModifiedTime(project.path("day-1.csv"), modified);

        assertThat(reasons()).first().isEqualTo("'day-1.csv' changed");
        project.run();
        assertThat(project.lines("out/result.csv")).contains("a,2024-01-01T00:30:00Z,2,7");
    }

    @Test
    void aPlanSaysWhyAStageWouldRun() {
        project.pipeline(PIPELINE.replace("1h", "2h"));
        assertThat(reasons()).first().isEqualTo("its definition changed");

        project.file("day-2.csv", "k,t,x\na,2024-01-02 00:00,1\n");
        assertThat(reasons()).first().isEqualTo("'day-2.csv' is new");

        project.pipeline("timezone: Asia/Tokyo\n" + PIPELINE);
        assertThat(reasons()).first().asString().contains("time zone");
    }

    @Test
    void damagedWorkIsDoneAgainAndAChangedOutputIsRestored() throws IOException {
        List<String> clean = project.lines("out/result.csv");
        project.file("out/result.csv", "spoilt");
        try (Stream<Path> files = Files.walk(project.path(".millrace"))) {
            for (Path block : files.filter(file -> file.toString().matches(".*\\.(parquet|csv)"))
                    .toList()) {
                Files.write(block, new byte[(int) Files.size(block)]);
            }
        }

        assertThat(reasons()).first().isEqualTo("a cached file is missing or damaged");
        project.run();
        assertThat(project.lines("out/result.csv")).isEqualTo(clean);
    }

    @Test
    void workWithManifestsOfTheFirstVersionIsNeverReadAndCleanFreesIt() throws IOException {
        String work = ".millrace/millrace-v1/";
        List<String> rows = project.lines("out/result.csv");
        List<String> blocks = project.filesIn(work + "blocks");
        // Version 1 held only the result, with each file described where it was used.
        String old = "{\"file\":{\"file\":\"" + blocks.get(0) + "\",\"hash\":\"0\"},\"rows\":2}";
        for (String key : project.filesIn(work + "manifests")) {
            project.file(work + "manifests/" + key, ContentHash.of(old) + "\n" + old);
        }

        project.clean(Project.DEFAULT);

        assertThat(project.filesIn(work + "blocks")).isEmpty();
        assertThat(project.run().tasksRun()).isPositive();
        assertThat(project.lines("out/result.csv")).isEqualTo(rows);
    }

    @Test
    void aPlanNoticesAMissingOutput() throws IOException {
        Files.delete(project.path("out/result.csv"));

        assertThat(reasons()).containsExactly("'out/result.csv' is missing, or is not what the cache holds");
    }

    @Test
    void anOutputThatAnotherRunIsPublishingIsLeftAlone() throws IOException {
        project.file("out/result.csv", "theirs");
        try (FileChannel other = FileChannel.open(
                        project.path("out/.result.csv.millrace-lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                FileLock lock = other.lock()) {
            assertThat(project.fault(MillraceException.Kind.FAILURE))
                    .contains("another Millrace run is publishing out/result.csv");
            assertThat(lock.isValid()).isTrue();
        }
        assertThat(project.path("out/result.csv")).hasContent("theirs");
    }

    @Test
    void aSecondCommandOnTheSameWorkFolderIsTurnedAway() {
        try (PipelineRunner first = project.open(Project.DEFAULT)) {
            assertThat(project.fault(MillraceException.Kind.FAILURE)).contains("another Millrace command", "--work");
            assertThat(first.run(List.of()).tasksRun()).isZero();
        }
    }
}
