package dev.millrace.internal.step.verbs;

import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionSizeLimit;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import java.util.HashMap;
import java.util.Map;

/**
 * DuckDB moves a later filter below each step by putting the step's expressions into it. Where step after step uses a
 * column twice, that would grow exponentially, so such a chain is cut by an offset, which no filter passes.
 */
final class FilterPushdownBarrier {
    private static final long MAX_INLINED_GROWTH = 500;

    private FilterPushdownBarrier() {}

    /** @param assigned the expressions that the chain has just computed from {@code input}, by folded name */
    static void addIfNeeded(StepSequence sequence, Schema input, Map<String, Expression> assigned) {
        Map<String, Long> before = input.labelContext().inlinedSizes();
        Map<String, Long> sizes = new HashMap<>(before);
        assigned.forEach((name, value) ->
                sizes.put(name, ExpressionSizeLimit.of(value, column -> before.getOrDefault(Sql.fold(column), 1L))));
        boolean cuts = assigned.entrySet().stream()
                .anyMatch(one -> sizes.getOrDefault(one.getKey(), 0L)
                        > MAX_INLINED_GROWTH + ExpressionSizeLimit.of(one.getValue(), column -> 1));
        Schema output = sequence.schema()
                .withLabelContext(sequence.schema().labelContext().withInlinedSizes(cuts ? Map.of() : sizes));
        sequence.add(new RowWiseStep(output, rows -> cuts ? Query.of("SELECT * FROM ({}) OFFSET 0", rows) : rows));
    }
}
