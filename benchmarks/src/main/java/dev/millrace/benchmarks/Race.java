package dev.millrace.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Repeats some measurements. They take turns, so that a slow spell slows them all. */
final class Race {
    /** Sets up and measures one process. */
    @FunctionalInterface
    interface Trial {
        Measurement measure() throws IOException, InterruptedException;
    }

    private final Map<String, Trial> entries = new LinkedHashMap<>();

    Race enter(String name, Trial trial) {
        entries.put(name, trial);
        return this;
    }

    /** Gives the runs of each entry, in the order of entry, which is also the order of their turns. */
    Map<String, List<Measurement>> run(int runs) throws IOException, InterruptedException {
        Map<String, List<Measurement>> results = new LinkedHashMap<>();
        for (int run = 1; run <= runs; run++) {
            for (Map.Entry<String, Trial> entry : entries.entrySet()) {
                Measurement result = entry.getValue().measure();
                results.computeIfAbsent(entry.getKey(), name -> new ArrayList<>())
                        .add(result);
                System.err.printf(
                        Locale.ROOT, "Run %d of %d: %s %.2f s%n", run, runs, entry.getKey(), result.seconds());
            }
        }
        return results;
    }
}
