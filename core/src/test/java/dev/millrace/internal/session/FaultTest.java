package dev.millrace.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails, and then crashes, at each file operation of a run in turn. */
class FaultTest {
    private static final List<String> OLD = List.of("a|1", "b|2");
    private static final List<String> NEW = List.of("a|1", "b|2", "c|7");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void theSameCommandFinishesTheJobAfterAFaultAtAnyOperation(FaultyStorage.Fault fault) throws IOException {
        Project clean = withOldOutputs("clean");
        long allTasks = clean.run().tasksRun();
        int blocks = clean.filesIn(".millrace/millrace-v1/blocks").size();
        Set<Long> tasksLeft = new TreeSet<>();

        for (int operation = 1; ; operation++) {
            Project project = withOldOutputs("at-" + operation);
            FaultyStorage storage =
                    new FaultyStorage(fault, operation, Files.createDirectory(folder.resolve("attic-" + operation)));
            Throwable thrown = org.assertj.core.api.Assertions.catchThrowable(project.on(storage)::run);
            String when = fault + " at operation " + operation;
            if (fault != FaultyStorage.Fault.FULL_DISK) {
                storage.loseUnsynced();
            } else if (thrown != null) {
                assertThat(thrown)
                        .as(when)
                        .isInstanceOf(MillraceException.class)
                        .hasMessageContaining("No space left");
            }

            // A run that said it was done has kept its word.
            assertThat(fileRows(project)).as(when).isIn(thrown == null ? List.of(NEW) : List.of(OLD, NEW));
            assertThat(folderRows(project)).as(when).isIn(thrown == null ? List.of(NEW) : List.of(OLD, NEW, List.of()));
            tasksLeft.add(project.on(Storage.LOCAL).run().tasksRun());
            assertThat(fileRows(project)).as(when).isEqualTo(NEW);
            assertThat(folderRows(project)).as(when).isEqualTo(NEW);
            assertThat(project.filesIn("out")).as(when).isEqualTo(clean.filesIn("out"));
            assertThat(project.filesIn(".millrace/millrace-v1/blocks")).as(when).hasSize(blocks);
            assertThat(project.filesIn(".millrace")).as(when).noneMatch(name -> name.endsWith(DurableFiles.DRAFT));
            if (!storage.hasStruck()) {
                assertThat(operation).isGreaterThan(50);
                break;
            }
        }
        assertThat(tasksLeft)
                .as("each task that was committed is reused")
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(0, allTasks).boxed().toList());
    }

    /** A project that has run, and has been given another file since. */
    private Project withOldOutputs(String name) throws IOException {
        Path template = folder.resolve("template");
        if (!Files.exists(template)) {
            Project first = new Project(template, "local", 1)
                    .file("day-1.csv", "k,x\na,1\nb,2\n")
                    .pipeline("""
                    tables:
                      file: {read: "day-*.csv", write: out/file.parquet}
                      folder: {from: file, write: {path: out/folder/, partition_by: k}}
                    """);
            first.run();
            first.file("day-2.csv", "k,x\nc,7\n");
        }
        Project project = new Project(folder.resolve(name), "local", 1);
        for (Path file : DurableFiles.filesBelow(template)) {
            project.file(template.relativize(file).toString(), Files.readAllBytes(file));
        }
        return project;
    }

    private static List<String> fileRows(Project project) {
        return project.text("SELECT k, x FROM 'out/file.parquet' ORDER BY k");
    }

    private static List<String> folderRows(Project project) {
        return Files.exists(project.path("out/folder"))
                ? project.text("SELECT k, x FROM 'out/folder/*/*.parquet' ORDER BY k")
                : List.of();
    }
}
