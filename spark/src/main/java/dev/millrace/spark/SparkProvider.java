package dev.millrace.spark;

import dev.millrace.task.Engine;
import dev.millrace.task.EngineOptions;
import dev.millrace.task.EngineProvider;
import dev.millrace.task.Site;

/** Offers {@code --engine spark}. */
public final class SparkProvider implements EngineProvider {
    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Engine open(Site site, EngineOptions options) {
        return new SparkEngine(site, options);
    }
}
