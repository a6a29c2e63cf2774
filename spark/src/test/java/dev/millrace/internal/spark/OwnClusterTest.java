package dev.millrace.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.exec.Stage;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WorkerConfig;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.TimeSql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Executors that the engine starts itself, and so with Millrace's settings. */
@Timeout(240)
class OwnClusterTest {
    private final Map<String, String> properties = new HashMap<>();

    @TempDir
    Path folder;

    /** Where a task succeeded, and that executor's heap. */
    record Seen(String executor, long heapBytes) implements Serializable {}

    /** Writes a file. On the executors that match, the disk is full, or DuckDB cannot write to its folder. */
    record Write(String faultyExecutors, boolean throughDuckDb) implements Task<Seen> {
        @Override
        public Seen run(TaskContext context) {
            String executor = SparkEnv.get().executorId();
            boolean isFaulty = executor.matches(faultyExecutors);
            if (isFaulty && throughDuckDb) {
                context.rows(Query.of("COPY (SELECT 1) TO '/dev/null/rows.csv'"));
            }
            context.writeBytes(".bin", bytes -> {
                if (isFaulty && !throughDuckDb) {
                    throw new IOException("No space left on device");
                }
            });
            return new Seen(executor, Runtime.getRuntime().maxMemory());
        }

        @Override
        public long weight() {
            return 1;
        }
    }

    private SparkEngine open(String master) throws IOException {
        String tests =
                Write.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        properties.put("spark.executor.extraClassPath", System.getProperty("bundle") + ":" + tests);
        properties.put("spark.executor.extraJavaOptions", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        properties.forEach(System::setProperty);
        String blocks = Files.createDirectory(folder.resolve("blocks")).toString();
        return new SparkEngine(
                new WorkerConfig(
                        new TimeSql(ZoneId.of("UTC"), RepeatedTimePolicy.EARLIER),
                        new DurableFiles(Storage.LOCAL),
                        blocks,
                        folder.toString()),
                new EngineOptions(
                        OptionalInt.empty(), OptionalLong.of(1L << 30), Optional.of(master), Optional.empty()));
    }

    @AfterEach
    void forgetProperties() {
        properties.keySet().forEach(System::clearProperty);
    }

    private static List<Seen> run(SparkEngine engine, int tasks, Write write) {
        List<Seen> seen = new ArrayList<>();
        engine.run(new Stage<>("write", Collections.nCopies(tasks, write)), (index, timed) -> seen.add(timed.result()));
        return seen;
    }

    @Test
    void aWorkerHoldsOnlyTheExecutorsThatFitAndOneWithABadDiskIsPassedOver() throws IOException {
        properties.put("spark.scheduler.minRegisteredResourcesRatio", "0.6");
        properties.put("spark.scheduler.maxRegisteredResourcesWaitingTime", "200s");
        properties.put("spark.cores.max", "3");
        properties.put("spark.scheduler.excludeOnFailure.unschedulableTaskSetTimeout", "1s");
        // Three heaps of 520 MB would fit this worker, but only two processes of 1 GB do.
        try (SparkEngine engine = open("local-cluster[1,3,2048]")) {
            for (boolean throughDuckDb : List.of(false, true)) {
                assertThat(run(engine, 6, new Write("0", throughDuckDb)))
                        .hasSize(6)
                        .allSatisfy(seen -> {
                            assertThat(seen.executor()).isEqualTo("1");
                            assertThat(seen.heapBytes()).isBetween(480L << 20, 520L << 20);
                        });
            }
            assertThat(ProcessHandle.current().children())
                    .filteredOn(child -> child.info().command().orElse("").endsWith("java"))
                    .hasSize(2);

            assertThatThrownBy(() -> run(engine, 1, new Write(".*", false)))
                    .isInstanceOf(MillraceException.class)
                    .hasMessage("cannot write to the work folder: No space left on device."
                            + " Mend that and run again; finished work is kept.");
            // This is no pattern, so the task throws on every executor.
            assertThatThrownBy(() -> run(engine, 1, new Write("(", false)))
                    .hasMessageContainingAll("write failed on Spark", "PatternSyntaxException");
        }
    }

    @Test
    void aRunWithNoExecutorSaysWhyItWaits() throws IOException {
        properties.put("spark.executor.cores", "2");
        properties.put("spark.starvation.timeout", "200ms");
        PrintStream err = System.err;
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        try (SparkEngine engine = open("local-cluster[1,1,1024]")) {
            System.setErr(new PrintStream(said, true, UTF_8) {
                @Override
                public void println(String line) {
                    super.println(line);
                    if (line.startsWith("Waiting")) {
                        engine.cancel();
                    }
                }
            });

            assertThatThrownBy(() -> run(engine, 1, new Write("", false))).isInstanceOf(CancellationException.class);
        } finally {
            System.setErr(err);
        }
        assertThat(said.toString(UTF_8))
                .contains(
                        "Waiting for an executor from local-cluster[1,1,1024]. Probably no worker has 2 cores and 1024m");
    }
}
