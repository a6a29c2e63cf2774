package dev.millrace.internal.step.verbs;

import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.RowWiseStep;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Records the columns that hold truncated times. Such a time lies before its own event, which a label must allow for. */
final class TruncatedTimeTracker {
    private static final Set<String> FUNCTIONS = Set.of("date_trunc", "datetrunc", "time_bucket");
    private static final Pattern LONGER_THAN_DAY =
            Pattern.compile("(?i)week|month|quarter|year|decade|century|millenn");

    private TruncatedTimeTracker() {}

    /** @param assigned the expressions that the sequence has just computed, by folded name */
    static void track(StepSequence sequence, Map<String, Expression> assigned) {
        assigned.forEach((name, value) -> {
            // A rounded time that is moved on, as to the end of its period, is the user's own stamp.
            Expression call = value.kind().equals("CAST") ? value.children().get(0) : value;
            if (FUNCTIONS.contains(call.function()) && !call.arguments().isEmpty()) {

                boolean isLong = call.arguments().get(0).nodes().anyMatch(TruncatedTimeTracker::namesLongPeriod);
                RowProvenance rounded = sequence.schema().provenance().plus(name, RowProvenance.ofPeriod(isLong));
                sequence.add(RowWiseStep.describing(sequence.schema().withProvenance(rounded)));
            }
        });
    }

    private static boolean namesLongPeriod(Expression node) {
        // INTERVAL 1 MONTH parses as a call of to_months.
        String words = node.textLiteral() + node.function() + node.bareColumn().orElse("");
        return LONGER_THAN_DAY.matcher(words).find();
    }
}
