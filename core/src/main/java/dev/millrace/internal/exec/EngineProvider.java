package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;
import java.util.ServiceLoader;

/** Makes one kind of engine. Those of other modules are found at run time, so a local run never loads Spark. */
public interface EngineProvider {
    String name();

    Engine open(WorkerConfig config, EngineOptions options);

    static Engine open(String name, WorkerConfig config, EngineOptions options) {
        if (name.equals("local")) {
            return new LocalEngine(config, options);
        }
        for (EngineProvider provider :
                ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader())) {
            if (provider.name().equals(name)) {
                return provider.open(config, options);
            }
        }
        throw MillraceException.mistake(
                name.equals("spark")
                        ? "--engine spark needs Spark's jars. Start Millrace with its launcher, or with spark-submit."
                        : "unknown engine '" + name + "'. Choose local or spark.");
    }
}
