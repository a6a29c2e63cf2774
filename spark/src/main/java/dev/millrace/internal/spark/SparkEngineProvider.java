package dev.millrace.internal.spark;

import dev.millrace.internal.exec.Engine;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.exec.EngineProvider;
import dev.millrace.internal.exec.WorkerConfig;

/** Offers {@code --engine spark}. */
public final class SparkEngineProvider implements EngineProvider {
    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Engine open(WorkerConfig config, EngineOptions options) {
        return new SparkEngine(config, options);
    }
}
