package dev.millrace.internal.step.features.window;

import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.function.UnaryOperator;

/** Estimates how many distinct keys some parts have, from the least of their hashes (a k-minimum-values sketch). */
final class KeyCountEstimator {
    private static final int KEPT_HASHES = 64;

    private KeyCountEstimator() {}

    static long estimate(PlanningContext planning, List<Part> parts, List<Column> keys) {
        String template = "SELECT DISTINCT (hash({}) >> 1)::BIGINT FROM ({}) ORDER BY 1 LIMIT {}";
        UnaryOperator<Query> hashes = rows -> Query.of(template, Column.list(keys), rows, KEPT_HASHES);
        List<Long> least = planning.queryEach("count keys", parts, hashes)
                .map(row -> row.integer(0))
                .distinct()
                .sorted()
                .limit(KEPT_HASHES)
                .toList();
        return least.size() < KEPT_HASHES
                ? least.size()
                : (long) ((KEPT_HASHES - 1) * (0x1p63 / (double) least.get(KEPT_HASHES - 1)));
    }
}
