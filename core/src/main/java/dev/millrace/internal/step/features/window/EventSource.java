package dev.millrace.internal.step.features.window;

import dev.millrace.internal.aggregate.KernelEncoding;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * The events that a task reads.
 *
 * @param raw events one by one, with the {@link EventColumns}
 * @param rawRows about how many those are
 * @param sequenced whether they have the {@link EventColumns#SEQUENCE}, which breaks their ties
 * @param summaries of stretches of time that {@code raw} leaves out
 */
record EventSource(Query raw, long rawRows, boolean sequenced, List<Query> summaries) implements Serializable {
    /** A column for each input, then the delay if events are late, and the order of ties if that matters. */
    BucketedEvents pullEvents(TaskContext context, FeaturePlan program, Dictionaries codes) {
        DictionaryProjection projection = codes.keyed(raw, false);
        List<ColumnVector> pulled = new ArrayList<>();
        for (int input = 0; input < program.inputs().size(); input++) {
            Column value = program.inputColumn(input);
            KernelEncoding wire = program.inputs().get(input);
            boolean needed = program.needsValues(input);
            pulled.add(
                    needed
                            ? new ColumnVector(new Column(value.name(), wire.type()))
                            : ColumnVector.validityOnly(new Column(value.name(), SqlType.BOOLEAN)));
            projection.add(
                    value,
                    needed
                            ? codes.encode(projection, input, value)
                            : "CASE WHEN s." + value.sql() + " IS NOT NULL THEN true END");
        }
        if (program.late()) {
            pulled.add(new ColumnVector(TimeExtent.DELAY));
            projection.add(TimeExtent.DELAY, "s." + TimeExtent.DELAY.sql());
        }
        if (sequenced) {
            pulled.add(new ColumnVector(EventColumns.SEQUENCE));
            projection.add(EventColumns.SEQUENCE, "s." + EventColumns.SEQUENCE.sql());
        }
        return BucketedEvents.ofEvents(context, codes, projection.query(), pulled, rawRows);
    }

    /** For each fold, a column for its count and one for each of its words. */
    BucketedEvents pullSummaries(TaskContext context, FeaturePlan program, Dictionaries codes) {
        DictionaryProjection projection = codes.keyed(Query.unionAll(summaries), false);
        List<ColumnVector> pulled = new ArrayList<>();
        for (int fold = 0; fold < program.folds().size(); fold++) {
            for (Column stored : SummaryColumns.state(program, fold)) {
                pulled.add(new ColumnVector(new Column(stored.name(), SqlType.BIGINT)));
                boolean coded = !stored.type().equals(SqlType.BIGINT);
                projection.add(
                        stored,
                        coded
                                ? codes.encode(
                                        projection, program.folds().get(fold).input(), stored)
                                : "s." + stored.sql());
            }
        }
        return BucketedEvents.ofEvents(context, codes, projection.query(), pulled, codes.keyCount());
    }
}
