package dev.millrace.internal.exec.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestTest {
    private static final WrittenFile RESULT = new WrittenFile(new DataFile("a.parquet", "h", "stage"), 3);
    private static final String STORED = """
            {"version":2,"files":[{"file":"a.parquet","hash":"h"}],"result":{"file":0,"rows":3}}""";

    @TempDir
    Path folder;

    @Test
    void listsItsFilesBeforeItsResult() throws IOException {
        assertThat(Manifest.json(RESULT, file -> new Manifest.Entry(file.location(), file.hash(), null)))
                .isEqualTo(STORED);
        assertThat(read(STORED)
                        .orElseThrow()
                        .result(WrittenFile.class, entry -> new DataFile(entry.file(), entry.hash(), "stage")))
                .contains(RESULT);
    }

    @Test
    void oneOfAnotherVersionCountsAsAbsent() throws IOException {
        for (String json : List.of("{}", "{\"rows\":3}", "{\"version\":2,\"levels\":[]}", STORED.replace(":2", ":3"))) {
            assertThat(read(json)).as(json).isEmpty();
        }
    }

    private Optional<Manifest> read(String json) throws IOException {
        return Manifest.read(Files.writeString(folder.resolve("manifest"), ContentHash.of(json) + "\n" + json));
    }
}
