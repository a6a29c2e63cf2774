package dev.millrace.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.Output;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.result.Progress;
import dev.millrace.testing.OldFolders;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose folder is whose. */
class OwnershipTest extends ProjectTest {
    @BeforeEach
    void writeData() {
        project.file("data.csv", "k\na\n").file("p/data.csv", "k\na\n");
    }

    private PipelineRunner open(String file) {
        return new PipelineRunner(project.path(file), project.options(Project.DEFAULT), Progress.SILENT);
    }

    private void run(String file) {
        try (PipelineRunner runner = open(file)) {
            runner.run(List.of());
        }
    }

    /** Runs a pipeline that writes one row, with this value of x. */
    private void write(String file, int x, String write) {
        project.file(file, "tables: {t: {read: data.csv, steps: [mutate: {x: " + x + "}], write: " + write + "}}");
        run(file);
    }

    private List<String> valuesIn(String folder) {
        return project.text("SELECT x FROM '" + folder + "/**/*.parquet'");
    }

    private void copy(String from, String to) throws IOException {
        for (String file : project.filesIn(from)) {
            project.file(to + "/" + file, Files.readAllBytes(project.path(from).resolve(file)));
        }
    }

    @Test
    void anotherPipelinesFolderIsReplacedOnlyOnRequest() {
        write("a.yaml", 1, "out/");

        assertThatThrownBy(() -> write("b.yaml", 2, "out/"))
                .hasMessageContainingAll("b.yaml:1:", "the table 't' of another pipeline", "a.yaml", "replace: true");
        assertThatThrownBy(() -> write("p/a.yaml", 2, "../out/")).hasMessageContaining("another pipeline");
        assertThat(valuesIn("out")).containsExactly("1");

        // The rows are the same, but the folder must still change hands.
        write("b.yaml", 1, "{path: out/, replace: true}");
        assertThatThrownBy(() -> run("a.yaml")).hasMessageContaining("b.yaml");
        write("b.yaml", 3, "out/");
        assertThat(valuesIn("out")).containsExactly("3");
    }

    @Test
    void aProgramIsAPipelineToo() {
        write("a.yaml", 1, "out/");

        try (Millrace millrace = project.millrace().open()) {
            Output output = millrace.read("data.csv").mutate("x", "2").to("out/");
            assertThatThrownBy(output::write).hasMessageContaining("another pipeline");
            output.replace().write();
            millrace.read("p/data.csv").mutate("x", "3").to("out/").write();
        }
        assertThat(valuesIn("out")).containsExactly("3");
    }

    @Test
    void aFileTakesNoReplace() {
        assertThatThrownBy(() -> write("a.yaml", 1, "{path: a.csv, replace: true}"))
                .hasMessageContaining("'replace' is for a folder");
    }

    @Test
    void aFolderFollowsARenamedTableAndACopiedProject() throws IOException {
        write("p/a.yaml", 1, "out/");
        copy("p", "elsewhere/q");

        project.file("elsewhere/q/a.yaml", "tables: {u: {read: data.csv, steps: [mutate: {x: 2}], write: out/}}");
        run("elsewhere/q/a.yaml");

        assertThat(valuesIn("elsewhere/q/out")).containsExactly("2");
        assertThat(valuesIn("p/out")).containsExactly("1");
    }

    @Test
    void aFolderOutsideTheProjectFollowsItWhenItIsCopiedOrMoved() throws IOException {
        write("p/a.yaml", 1, "../out/");
        copy("p", "copy");
        project.file("copy/data.csv", "k\na\nb\n");
        run("copy/a.yaml");
        assertThat(valuesIn("out")).containsExactly("1", "1");

        Files.move(project.path("copy"), project.path("moved"));
        write("moved/a.yaml", 2, "../out/");
        assertThat(valuesIn("out")).containsExactly("2", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out/inner/", "out/deep/er/", "out/k=b/", "out/a.csv", "out/a.parquet"})
    void nothingLiesInAnOutputFolderWhicheverComesFirst(String inner) throws IOException {
        String outer = "{path: out/, partition_by: k, replace: true}";
        write("outer.yaml", 1, outer);
        List<String> files = project.filesIn("out");
        for (String pipeline : List.of("inner.yaml", "outer.yaml")) {
            assertThatThrownBy(() -> write(pipeline, 2, inner)).hasMessageContaining("lies in");
        }
        assertThat(project.filesIn("out")).isEqualTo(files);

        Files.move(project.path("out"), project.path("gone"));
        write("inner.yaml", 2, inner);
        files = project.filesIn("out");
        for (String pipeline : List.of("outer.yaml", "inner.yaml")) {
            assertThatThrownBy(() -> write(pipeline, 1, outer)).hasMessageContaining("will not be replaced");
        }
        assertThat(project.filesIn("out")).isEqualTo(files);
    }

    @Test
    void aFolderThatIsTakenDuringARunIsLeftAlone() {
        project.file("p/late.yaml", "tables: {t: {read: data.csv, write: ../out/}}");
        try (PipelineRunner late = open("p/late.yaml")) {
            write("a.yaml", 1, "out/");
            assertThatThrownBy(() -> late.run(List.of())).hasMessageContaining("another pipeline");
        }
        assertThat(valuesIn("out")).containsExactly("1");
    }

    @Test
    void aFolderThatIsBeingPublishedTakesNoOutput() {
        project.file(".out.millrace-draft/.millrace-output", "");

        assertThatThrownBy(() -> write("a.yaml", 1, "out/inner/")).hasMessageContaining("lies in");
    }

    private void restore(String old, String folder) throws IOException {
        project.file(folder + "/.millrace-output", OldFolders.bytes(old + "/.millrace-output"));
        for (String part : old.equals("plain") ? OldFolders.PLAIN : OldFolders.PARTITIONED) {
            project.file(folder + "/" + part, OldFolders.bytes(old + "/" + part));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "partitioned"})
    void aFolderOfVersion1IsReadAndReplaced(String old) throws IOException {
        restore(old, "old");
        project.reading("old/").gives("x,k\n1,zürich\n2,\n");

        write("a.yaml", 3, "old/");

        assertThat(valuesIn("old")).containsExactly("3");
        assertThatThrownBy(() -> write("b.yaml", 4, "old/")).hasMessageContaining("another pipeline");
    }

    @Test
    void aFolderOfVersion1ThatHoldsAnotherIsLeftAlone() throws IOException {
        restore("plain", "out");
        restore("plain", "out/k=a");
        List<Path> files = DurableFiles.filesBelow(project.path("out"));

        assertThatThrownBy(() -> write("a.yaml", 3, "out/"))
                .hasMessageContaining("holds k=a, which is the output folder");
        assertThat(DurableFiles.filesBelow(project.path("out"))).isEqualTo(files);
    }
}
