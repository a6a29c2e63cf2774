package dev.millrace.internal.source.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many small files share tasks, and must give what they would one by one. */
public class SmallFileBatchesTest extends ProjectTest {
    private static final int FILES = 300;

    /** File i has the rows 2i and 2i + 1. Every seventh has semicolons, and from the 200th on the columns are swapped. */
    private void writeText() {
        for (int i = 0; i < FILES; i++) {
            String text = i < 200
                    ? "id,word\n%d,\"a\nb\"\n%d,\n".formatted(2 * i, 2 * i + 1)
                    : "word,id\n\"a\nb\",%d\n,%d\n".formatted(2 * i, 2 * i + 1);
            project.file(name(i) + ".csv", i % 7 == 0 ? text.replace(',', ';') : text);
        }
    }

    private static String name(int file) {
        return "in/shop=%03d/part".formatted(file + 100);
    }

    private void checkRows() {
        project.pipeline("""
                tables:
                  result: {read: in/, steps: [mutate: {n: row_number() over ()}], write: out/result.parquet}
                """);
        for (long blockRows : new long[] {Project.DEFAULT, 70}) {
            project.run(blockRows);
            assertThat(project.text("SELECT n - 1, id, shop, length(word) FROM 'out/result.parquet' ORDER BY n"))
                    .isEqualTo(IntStream.range(0, 2 * FILES)
                            .mapToObj(id -> id + "|" + id + "|" + (id / 2 + 100) + "|" + (id % 2 == 0 ? "3" : "null"))
                            .toList());
        }
    }

    @Test
    void textKeepsItsOrderAndItsFolders() {
        writeText();
        checkRows();
    }

    @Test
    void parquetKeepsItsOrderAndItsFolders() {
        IntStream.range(0, FILES).forEach(i -> project.file(name(i) + ".parquet", ""));
        project.sql(IntStream.range(0, FILES)
                .mapToObj(i -> "COPY (SELECT %s FROM (VALUES (%d, 'abc'), (%d, NULL)) t(id, word)) TO '%s.parquet'"
                        .formatted(i < 200 ? "id, word" : "word, id", 2 * i, 2 * i + 1, project.path(name(i))))
                .collect(joining(";")));
        checkRows();
    }

    @Test
    void parquetFilesThatNameAColumnDifferentlyAreNotReadAsOne() {
        project.file("in/README", "");
        project.sql(IntStream.range(0, 80)
                .mapToObj(i -> "COPY (SELECT %d AS %s) TO '%s'"
                        .formatted(i, i % 2 == 0 ? "x" : "ex", project.path("in/" + i + ".parquet")))
                .collect(joining(";")));

        project.pipeline(
                        "tables: {result: {read: {path: in/, columns: {x: [ex]}}, steps: [summarise: {x: sum(x)}], write: out/result.csv}}")
                .run();
        assertThat(project.lines("out/result.csv")).containsExactly("x", "3160");
    }

    @Test
    void aFaultNamesItsOwnFileAndRow() {
        writeText();
        project.pipeline("""
                tables:
                  result: {read: in/, steps: [mutate: {x: "if(id = 41, 'no', '1')::int"}], write: out/result.csv}
                """);

        assertThat(project.failure()).contains(name(20) + ".csv, row 2");
    }

    @Test
    void aRepeatedTimeIsNamedInItsOwnFile() {
        IntStream.range(0, FILES)
                .forEach(i -> project.file(name(i) + ".csv", "t\n2024-11-03 0" + (i == 20 ? 1 : 5) + ":30\n"));
        project.pipeline("timezone: America/New_York\ntables:\n  result: {read: in/, write: out/result.csv}\n");

        assertThat(project.failure()).contains(name(20) + ".csv:2", "repeated_times");
    }

    @Test
    void filesShareTasksAndAnEditRerunsOneBatch() {
        writeText();
        project.reading("in/");
        assertThat(project.tasksRun(Project.DEFAULT).get("result: inspect")).isLessThan(FILES / 20);

        project.file(name(20) + ".csv", "id,word\n1,a\n");
        assertThat(project.tasksRun(Project.DEFAULT))
                .containsEntry("result: inspect", 1)
                .containsEntry("result: convert", 1);
    }
}
