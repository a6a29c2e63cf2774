package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;
import java.util.ServiceLoader;

/** Makes one kind of engine. Those of other modules are found at run time, so a local run never loads Spark. */
public interface EngineProvider {
    String name();

    Engine open(WorkerConfig site, EngineOptions options);

    static Engine open(String name, WorkerConfig site, EngineOptions options) {
        if (name.equals("local")) {
            return new LocalEngine(site, options);
        }
        for (EngineProvider provider :
                ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader())) {
            if (provider.name().equals(name)) {
                return provider.open(site, options);
            }
        }
        throw MillraceException.mistake(
                name.equals("spark")
                        ? "--engine spark needs Spark's jars. Start Millrace with its launcher, or with spark-submit."
                        : "unknown engine '" + name + "'. Choose local or spark.");
    }
}
