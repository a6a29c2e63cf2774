package dev.millrace.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A bound on the time of the second entry of a race, as a multiple of the time of the first. */
record Target(double limit, boolean inclusive) {
    static Target under(double limit) {
        return new Target(limit, false);
    }

    static Target atMost(double limit) {
        return new Target(limit, true);
    }

    String verdict(Map<String, List<Measurement>> results) {
        List<Measurement> medians =
                results.values().stream().map(Measurement::summarise).toList();
        return verdict(medians.get(1).seconds() / medians.get(0).seconds());
    }

    String verdict(double ratio) {
        boolean met = inclusive ? ratio <= limit : ratio < limit;
        return String.format(
                Locale.ROOT,
                "The ratio is %.3f. The target, %s %.2f, is %s.",
                ratio,
                inclusive ? "at most" : "under",
                limit,
                met ? "met" : "MISSED");
    }
}
