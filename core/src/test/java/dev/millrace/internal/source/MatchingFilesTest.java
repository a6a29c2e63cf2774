package dev.millrace.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files a folder or a glob gives. */
class MatchingFilesTest extends ProjectTest {
    @Test
    void hiddenNamesArePassedOverUnlessThePathSpellsThem() {
        project.file("in/a/1.csv", "x\n1\n")
                .file("in/a/_b=2.csv", "x\n2\n")
                .file("in/_temporary/3.csv", "x\n3\n")
                .file("in/.day=1.draft/4.csv", "x\n4\n")
                .file("in/a/_5.csv", "x\n5\n")
                .file("in/a/.6.csv", "x\n6\n");
        for (String path : List.of("in", "in/*", "in/**", "in/*/*.csv", "in/**/*.csv")) {
            project.reading("'" + path + "'").gives("x\n1\n2");
        }
        project.reading("in/_temporary").gives("x\n3");
        project.reading("in/*/_?.csv").gives("x\n5");
        project.reading("in/*/.*.csv").gives("x\n6");
    }

    @Test
    void partitionsOfMillracesOwnFoldersMayStartWithADot() {
        project.file("a.csv", ".id,_k,x\n1,2,3\n")
                .pipeline("tables: {t: {read: a.csv, write: {path: in/t/, partition_by: [.id, _k]}}}")
                .run();
        project.reading("in/**/*.parquet").gives(".id,_k,x\n1,2,3");
    }

    @Test
    void aLinkToAFileThatIsMatchedIsPassedOver() throws IOException {
        project.file("in/day=1/b.csv", "x\n1\n").file("elsewhere.csv", "x\n2\n");
        Files.createSymbolicLink(project.path("in/current"), Path.of("day=1"));
        Files.createSymbolicLink(project.path("in/day=1/a.csv"), Path.of("b.csv"));
        Files.createSymbolicLink(project.path("in/day=1/up"), Path.of(".."));
        Files.createSymbolicLink(project.path("in/day=1/c.csv"), Path.of("../../elsewhere.csv"));
        project.reading("in").gives("x,day\n1,1\n2,1");
        project.reading("[in/day=1/a.csv, in/day=1/b.csv]").gives("x\n1");
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/00000000000000000000.json, a Delta table",
        ".hoodie/hoodie.properties, a Hudi table",
        "metadata/v1.metadata.json, an Iceberg table",
        "metadata/00000-5f2a.gz.metadata.json, an Iceberg table"
    })
    void aTableWithALogIsRefusedHoweverItIsReached(String log, String name) throws IOException {
        project.file("lake/t/" + log, "{}").parquet("lake/t/data/day=1/a.parquet", "SELECT 1 AS x");
        Files.createSymbolicLink(project.path("link"), Path.of("lake/t/data"));
        for (String path : List.of(
                "lake", "lake/t", "lake/**/*.parquet", "lake/t/data/day=1", "lake/t/data/*/*.parquet", "link")) {
            assertThat(project.reading("'" + path + "'").mistake()).contains("lake/t, " + name);
        }
        project.reading("lake/t/data/day=1/a.parquet").gives("x\n1");
        project.file("lake/b.csv", "x\n2\n").reading("lake/**/*.csv").gives("x\n2");
    }

    @Test
    void aFolderNamedMetadataIsNoIcebergTable() {
        project.file("in/metadata/a.csv", "x\n1\n").reading("in").gives("x\n1");
    }
}
