package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs contenders on the data in one folder, each time with no cached work. */
record Race(Stopwatch stopwatch, Path folder) {
    /** Gives the runs of each contender, in the order given. They take turns, so that a slow spell slows them all. */
    Map<String, List<Measurement>> run(List<Contender> contenders, int runs) throws IOException, InterruptedException {
        Map<String, List<Measurement>> results = new LinkedHashMap<>();
        for (int run = 1; run <= runs; run++) {
            for (Contender contender : contenders) {
                Measurement result = runCold(contender);
                results.computeIfAbsent(contender.name(), name -> new ArrayList<>())
                        .add(result);
                System.err.printf(
                        Locale.ROOT, "Run %d of %d: %s %.2f s%n", run, runs, contender.name(), result.seconds());
            }
        }
        return results;
    }

    private Measurement runCold(Contender contender) throws IOException, InterruptedException {
        Path answer = contender.answerIn(folder);
        Folders.delete(folder.resolve(".millrace"));
        Files.deleteIfExists(answer);
        Measurement result = stopwatch.measure(contender, folder);
        if (Files.notExists(answer)) {
            throw new BenchmarkException(contender.name() + " did not write " + answer);
        }
        return result;
    }
}
