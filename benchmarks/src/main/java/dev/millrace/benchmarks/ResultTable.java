package dev.millrace.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Lays out the results of a race as a Markdown table. */
final class ResultTable {
    private ResultTable() {}

    /** The first contender, to which the others are compared, must be Millrace. */
    static String format(Map<String, List<Measurement>> results) {
        double millraceSeconds =
                Measurement.summarise(results.values().iterator().next()).seconds();
        StringBuilder table = new StringBuilder("""
                | Engine       |  Seconds | Peak GB | Time / Millrace | Each run |
                |--------------|---------:|--------:|----------------:|----------|
                """);
        results.forEach((name, runs) -> {
            Measurement summary = Measurement.summarise(runs);
            String eachRun = runs.stream()
                    .map(run -> String.format(Locale.ROOT, "%.2f", run.seconds()))
                    .collect(Collectors.joining(", "));
            double ratio = summary.seconds() / millraceSeconds;
            table.append(String.format(
                    Locale.ROOT,
                    "| %-12s | %8.2f | %7.2f | %15.2f | %s |%n",
                    name,
                    summary.seconds(),
                    summary.peakGigabytes(),
                    ratio,
                    eachRun));
        });
        return table.toString();
    }
}
