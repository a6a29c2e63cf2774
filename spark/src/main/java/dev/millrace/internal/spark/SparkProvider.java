package dev.millrace.internal.spark;

import dev.millrace.internal.exec.Engine;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.exec.EngineProvider;
import dev.millrace.internal.exec.WorkerConfig;

/** Offers {@code --engine spark}. */
public final class SparkProvider implements EngineProvider {
    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Engine open(WorkerConfig site, EngineOptions options) {
        return new SparkEngine(site, options);
    }
}
