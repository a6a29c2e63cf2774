package dev.millrace.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Lays out the results of a race as a Markdown table. */
final class ResultTable {
    private ResultTable() {}

    /** The others are compared to the first result, which the heading calls {@code baseline}. */
    static String format(String subject, String baseline, Map<String, List<Measurement>> results) {
        double baselineSeconds =
                Measurement.summarise(results.values().iterator().next()).seconds();
        StringBuilder table = new StringBuilder("""
                | %-12s |  Seconds | Peak GB | %15s | Each run |
                |--------------|---------:|--------:|----------------:|----------|
                """.formatted(subject, "Time / " + baseline));
        results.forEach((name, runs) -> {
            Measurement summary = Measurement.summarise(runs);
            String eachRun = runs.stream()
                    .map(run -> String.format(Locale.ROOT, "%.2f", run.seconds()))
                    .collect(Collectors.joining(", "));
            double ratio = summary.seconds() / baselineSeconds;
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
