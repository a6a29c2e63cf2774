package dev.millrace.internal.base.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryFolderTest {
    private static final DurableFiles DISK = new DurableFiles(Storage.LOCAL);

    @Test
    void theNextRemovesOneWhoseProcessHasEndedAndNothingElse(@TempDir Path parent) throws IOException {
        Path users = Files.createDirectories(parent.resolve("millrace-work/blocks"));
        TemporaryFolder ended = TemporaryFolder.in(parent, DISK);
        try (TemporaryFolder live = TemporaryFolder.in(parent, DISK)) {
            Files.writeString(ended.path().resolve("block"), "rows");
            Files.writeString(live.path().resolve("block"), "rows");
            ended.lock().close();

            TemporaryFolder.in(parent, DISK).close();

            assertThat(ended.path()).doesNotExist();
            assertThat(live.path().resolve("block")).exists();
        }
        assertThat(DurableFiles.list(parent)).containsExactly(users.getParent());
    }
}
