package dev.millrace.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailedCopyTest {
    @TempDir
    Path folder;

    /** With DuckDB's threads for writing, about one such copy in 400 deadlocks while the cores are busy. */
    @Test
    void aCopyThatFailsAfterSomeRowGroupsAlwaysEnds() throws Exception {
        List<CompletableFuture<Void>> databases = IntStream.range(0, 4)
                .mapToObj(number -> CompletableFuture.runAsync(() -> failOften(number), FailedCopyTest::startDaemon))
                .toList();

        for (CompletableFuture<Void> database : databases) {
            database.get(5, TimeUnit.MINUTES);
        }
    }

    private static void startDaemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }

    private void failOften(int number) {
        TimeSql times = new TimeSql(ZoneId.of("UTC"), RepeatedTimePolicy.FAIL);
        String file = Sql.text(folder.resolve(number + ".parquet").toString());
        try (DuckDb database = DuckDb.open(times, 64 << 20, folder.resolve("spill" + number))) {
            for (int i = 0; i < 600; i++) {
                String rows = "SELECT if(i < %d, hash(i), error('too far')) FROM range(99999) t(i)"
                        .formatted(2048 * (2 + i % 5));
                assertThatThrownBy(() -> database.copy(
                                "COPY (" + rows + ") TO " + file + " (FORMAT parquet, ROW_GROUP_SIZE 2048)"))
                        .hasMessageContaining("too far");
            }
        }
    }
}
