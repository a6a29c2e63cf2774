package dev.millrace.testing;

import dev.millrace.internal.exec.Engine;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.exec.EngineProvider;
import dev.millrace.internal.exec.Stage;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TimedResult;
import dev.millrace.internal.exec.WorkerConfig;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;

/** The local engine with one thread, which also keeps each task that it ran, and plans for the same heap on every machine. */
public final class RecordingEngine implements EngineProvider {
    /** A task that ran, with the folder that its files are in. */
    public record Ran(String blocks, String stage, Task<?> task, Object result) {}

    private static final String NAME = "recording";
    private static final Queue<Ran> RAN = new ConcurrentLinkedQueue<>();

    /** Runs the pipeline in a folder, and returns its tasks. */
    public static List<Ran> run(Path folder, long blockRows) {
        new Project(folder, NAME, 1).run(blockRows);
        List<Ran> own = RAN.stream()
                .filter(ran -> Path.of(ran.blocks()).startsWith(folder))
                .toList();
        RAN.removeIf(ran -> Path.of(ran.blocks()).startsWith(folder));
        return own;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Engine open(WorkerConfig config, EngineOptions options) {
        Engine local = EngineProvider.open("local", config, options);
        return new Engine() {
            @Override
            public <R extends Serializable> void run(Stage<R> stage, BiConsumer<Integer, TimedResult<R>> arrived) {
                local.run(stage, (index, timed) -> {
                    RAN.add(new Ran(config.blocks(), stage.name(), stage.tasks().get(index), timed.result()));
                    arrived.accept(index, timed);
                });
            }

            @Override
            public long taskHeapBytes() {
                return 512L << 20;
            }

            @Override
            public void cancel() {
                local.cancel();
            }

            @Override
            public void reset() {
                local.reset();
            }

            @Override
            public void close() {
                local.close();
            }
        };
    }
}
