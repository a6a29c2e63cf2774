package dev.millrace.insights;

import dev.millrace.kernels.privacy.Rule;
import dev.millrace.plan.Planning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Tells the operator how much was answered, and how many cells each rule withheld. It names no cell. */
final class Coverage {
    private Coverage() {}

    static void remark(Planning planning, List<DecideCells.Result> bundles, long strangers, String profiles) {
        long valued = bundles.stream().mapToLong(DecideCells.Result::valued).sum();
        long answered = bundles.stream().mapToLong(DecideCells.Result::answered).sum();
        long published =
                bundles.stream().mapToLong(DecideCells.Result::published).sum();
        Map<String, Long> withheld = new LinkedHashMap<>();
        List<String> reasons = new ArrayList<>();
        List<Rule> rules = List.of(Rule.values());
        for (Rule rule : rules) {
            long cells = bundles.stream()
                    .mapToLong(bundle -> bundle.withheld().get(rules.indexOf(rule)))
                    .sum();
            withheld.put(rule.name().toLowerCase(Locale.ROOT), cells);
            reasons.add(String.format(Locale.ROOT, "%,d %s", cells, reason(rule)));
        }
        String sentence = String.format(
                Locale.ROOT,
                "%,d of %,d values have a peer figure, from %,d %s. Cells withheld: %s%s",
                answered,
                valued,
                published,
                published == 1 ? "cell" : "cells",
                String.join(", ", reasons),
                strangers == 0
                        ? ""
                        : String.format(
                                Locale.ROOT, ". Rows whose subject has no profile in '%s': %,d", profiles, strangers));
        planning.remark(
                "insights",
                sentence,
                Map.of(
                        "values",
                        valued,
                        "answered",
                        answered,
                        "cells_published",
                        published,
                        "cells_withheld",
                        withheld,
                        "rows_without_profile",
                        strangers));
    }

    private static String reason(Rule rule) {
        return switch (rule) {
            case CELL -> "too small or dominated";
            case RELEASES -> "too like an earlier release";
            case REMAINDERS -> "for their remainder";
            case COMBINATIONS -> "for their combinations";
        };
    }
}
