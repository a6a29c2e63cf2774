package dev.millrace.internal.step.features.window;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.step.features.eval.FeatureEvaluator;
import dev.millrace.internal.step.features.eval.FeaturePlan;
import dev.millrace.internal.step.features.eval.KeyedBatch;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The events that a task reads, and how they are loaded into memory.
 *
 * @param raw events one by one, with the {@link EventColumns}
 * @param rawRows about how many those are
 * @param sequenced whether they have the {@link EventColumns#SEQUENCE}, which breaks their ties
 * @param summaries of stretches of time that {@code raw} leaves out
 */
record EventLoader(Query raw, long rawRows, boolean sequenced, List<Query> summaries) implements Serializable {
    /** Loads the events and the summaries, and returns an evaluator over them. */
    FeatureEvaluator load(TaskContext context, FeaturePlan plan, DictionaryEncoder encoder) {
        KeyedBatch events = loadEvents(context, plan, encoder);
        KeyedBatch stored = summaries.isEmpty() ? null : loadSummaries(context, plan, encoder);
        return new FeatureEvaluator(plan, context.zone(), events, stored, code -> encoder.describe(context, code));
    }

    /** Appends the rows of a query that has the code of each key, and then the batch's columns. */
    static KeyedBatch fill(TaskContext context, KeyedBatch batch, Query rows) {
        int[] codes = new int[DataChunk.MAX_ROWS];
        context.pull(rows, Lists.concat(List.of(DictionaryEncoder.KEY), batch.columns()), chunk -> {
            chunk.copyInts(0, codes);
            batch.append(codes, chunk.rows(), slots -> chunk.copyTo(1, slots, 0));
        });
        return batch;
    }

    private KeyedBatch loadEvents(TaskContext context, FeaturePlan plan, DictionaryEncoder encoder) {
        DictionaryProjection projection = encoder.keyed(raw, false);
        for (int input = 0; input < plan.inputs().size(); input++) {
            Column value = plan.inputColumn(input);
            String presence = "CASE WHEN s." + value.sql() + " IS NOT NULL THEN true END";
            projection.add(value, plan.needsValues(input) ? encoder.encode(projection, input, value) : presence);
        }
        if (plan.late()) {
            projection.keep(TimeExtent.DELAY);
        }
        Optional<Column> sequence = sequenced ? Optional.of(EventColumns.SEQUENCE) : Optional.empty();
        sequence.ifPresent(projection::keep);
        return fill(context, KeyedBatch.forEvents(plan, encoder.codes(), sequence, rawRows), projection.query());
    }

    private KeyedBatch loadSummaries(TaskContext context, FeaturePlan plan, DictionaryEncoder encoder) {
        DictionaryProjection projection = encoder.keyed(Query.unionAll(summaries), false);
        encoder.addStates(projection, (fold, stored) -> encoder.encode(projection, fold.input(), stored));
        return fill(context, KeyedBatch.forSummaries(plan, encoder.codes()), projection.query());
    }
}
