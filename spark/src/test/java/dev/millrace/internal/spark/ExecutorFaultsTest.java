package dev.millrace.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.internal.session.RunOptions;
import dev.millrace.result.Progress;
import dev.millrace.testing.LongRun;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class ExecutorFaultsTest extends ProjectTest {
    private final Set<String> executorsThatWorked = ConcurrentHashMap.newKeySet();
    private final AtomicInteger failedAttempts = new AtomicInteger();
    private Cluster cluster;

    @BeforeEach
    void start() {
        LongRun.write(project);
        cluster = new Cluster();
        cluster.context().addSparkListener(new SparkListener() {
            @Override
            public void onTaskEnd(SparkListenerTaskEnd ended) {
                if (ended.taskInfo().successful()) {
                    executorsThatWorked.add(ended.taskInfo().executorId());
                } else {
                    failedAttempts.incrementAndGet();
                }
            }
        });
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    /** Runs on Spark, and does something once both executors are at work on the windows. */
    private void run(Optional<Duration> timeout, Runnable inMidRun) {
        AtomicBoolean done = new AtomicBoolean();
        Progress progress = new Progress() {
            @Override
            public void taskFinished(String stage) {
                if (stage.endsWith("windows") && executorsThatWorked.size() == 2 && !done.getAndSet(true)) {
                    inMidRun.run();
                }
            }
        };
        EngineOptions engine = new EngineOptions(OptionalInt.empty(), OptionalLong.empty(), Optional.empty(), timeout);
        RunOptions options = new RunOptions(
                Map.of(), OptionalLong.of(LongRun.BLOCK_ROWS), Optional.empty(), "spark", engine, Storage.LOCAL);
        try (PipelineRunner runner = new PipelineRunner(project.path("pipeline.yaml"), options, progress)) {
            runner.run(List.of());
        }
        assertThat(done).isTrue();
    }

    @Test
    void executorsAreKilledInMidRunAndOthersJoin() {
        run(Optional.empty(), () -> cluster.executors().forEach(ProcessHandle::destroyForcibly));

        LongRun.check(project);
        assertThat(failedAttempts).hasPositiveValue();
        assertThat(executorsThatWorked).hasSizeGreaterThan(2);
    }

    @Test
    void theTaskOfAFrozenExecutorGoesToAnother() {
        AtomicReference<ProcessHandle> frozen = new AtomicReference<>();
        try {
            run(Optional.of(Duration.ofSeconds(10)), () -> {
                frozen.set(cluster.executors().get(0));
                freeze(frozen.get());
            });

            LongRun.check(project);
            assertThat(frozen.get().isAlive())
                    .as("it was replaced, not waited for")
                    .isFalse();
        } finally {
            Optional.ofNullable(frozen.get()).ifPresent(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void aRunBegunOnOneEngineFinishesOnTheOther() {
        Project onSpark = project.on("spark");
        assertThatThrownBy(() -> runUntil(project, "windows", 10)).hasMessage("enough");
        assertThatThrownBy(() -> runUntil(onSpark, "write", 10)).hasMessage("enough");

        assertThat(project.tasksRun(LongRun.BLOCK_ROWS)).containsOnlyKeys("result: write");

        LongRun.check(project);
        assertThat(onSpark.tasksRun(LongRun.BLOCK_ROWS)).isEmpty();
    }

    private static void runUntil(Project project, String stageEnding, int tasks) {
        AtomicInteger finished = new AtomicInteger();
        Progress progress = new Progress() {
            @Override
            public void taskFinished(String stage) {
                if (stage.endsWith(stageEnding) && finished.incrementAndGet() == tasks) {
                    throw new IllegalStateException("enough");
                }
            }
        };
        try (PipelineRunner runner = project.open(LongRun.BLOCK_ROWS, progress)) {
            runner.run(List.of());
        }
    }

    private static void freeze(ProcessHandle process) {
        try {
            assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + process.pid())
                            .start()
                            .waitFor())
                    .isZero();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
