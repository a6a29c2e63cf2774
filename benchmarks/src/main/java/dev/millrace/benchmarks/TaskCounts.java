package dev.millrace.benchmarks;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tasks of one run of Millrace. */
record TaskCounts(long run, long reused) {
    /** Reads the summary that {@code --json} prints, from a log that also holds the run's messages. */
    static TaskCounts read(Path log) throws IOException {
        String summary = Files.readAllLines(log).stream()
                .filter(line -> line.startsWith("{"))
                .findFirst()
                .orElseThrow(() -> new BenchmarkException("Millrace printed no summary in " + log));
        JsonObject tasks = JsonParser.parseString(summary).getAsJsonObject().getAsJsonObject("tasks");
        return new TaskCounts(tasks.get("run").getAsLong(), tasks.get("reused").getAsLong());
    }

    String describe() {
        return run + " run, " + reused + " reused";
    }
}
