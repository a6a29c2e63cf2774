package dev.millrace.internal.step.features.window;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.eval.FeatureEvaluator;
import dev.millrace.internal.step.features.eval.FeaturePlan;
import dev.millrace.internal.step.features.eval.KeyedBatch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The events that a task reads, and how they are loaded into memory.
 *
 * @param pieces of the events that are read one by one, with the {@link EventColumns}; there is at least one
 * @param sequenced whether they have the {@link EventColumns#SEQUENCE}; if not, they come in the order that breaks their ties
 * @param summaries of stretches of time that the pieces leave out
 */
record EventLoader(List<Piece> pieces, boolean sequenced, List<Query> summaries) implements Serializable {
    /** Above this bit, the sequence of an event has the number of its piece. */
    private static final int PIECE_SHIFT = 40;

    /** About this many events, which one thread reads. */
    record Piece(Query query, long rows) implements Serializable {
        static Piece union(List<Piece> pieces) {
            return new Piece(
                    Query.unionAll(Lists.map(pieces, Piece::query)),
                    pieces.stream().mapToLong(Piece::rows).sum());
        }

        Piece select(String items) {
            return new Piece(query.select(items), rows);
        }

        /** Adds the {@link EventColumns#SEQUENCE}, by sorting the events. They then come in time order too, which tiles may need. */
        Piece inSequence(List<SortKey> ties) {
            String order = TimeExtent.TIME.sql() + ", " + SortKey.list(ties);
            return select("*, " + EventColumns.SEQUENCE.as("row_number() OVER (ORDER BY " + order + ")"));
        }

        /** The same for events that are in order already. */
        Piece inSequence() {
            return select("*, " + EventColumns.SEQUENCE.as("row_number() OVER ()"));
        }
    }

    Query raw() {
        return Piece.union(pieces).query();
    }

    long rawRows() {
        return pieces.stream().mapToLong(Piece::rows).sum();
    }

    /**
     * Loads the events and the summaries, and holds them only while some work uses an evaluator over them.
     *
     * @param tiles stand in for the events
     */
    <T> T evaluate(
            TaskContext context,
            FeaturePlan plan,
            DictionaryEncoder encoder,
            Optional<KeyedBatch> tiles,
            Function<FeatureEvaluator, T> work) {
        KeyedBatch events = tiles.isPresent()
                ? KeyedBatch.forEvents(plan, encoder.codes(), Optional.empty(), 0)
                : loadEvents(plan, encoder);
        List<KeyedBatch> states = new ArrayList<>();
        if (!summaries.isEmpty()) {
            states.add(loadSummaries(plan, encoder));
        }
        // A tile that starts where a stored summary does has only later events, so it must come after that.
        tiles.ifPresent(states::add);
        KeyedBatch stored = states.isEmpty() ? null : KeyedBatch.concat(states);
        T result = work.apply(
                new FeatureEvaluator(plan, context.zone(), events, stored, encoder::describe, context::forEach));
        events.recycle();
        states.forEach(KeyedBatch::recycle);
        return result;
    }

    private KeyedBatch loadEvents(FeaturePlan plan, DictionaryEncoder encoder) {
        int all = pieces.size();
        int count = (int) Math.min(all, encoder.maxPieces(rawRows()));
        return KeyedBatch.concat(encoder.inPieces(count, (own, number) -> {
            int first = (int) ((long) all * number / count);
            int end = (int) (all * (number + 1L) / count);
            return loadPiece(plan, own, Piece.union(pieces.subList(first, end)), number);
        }));
    }

    private KeyedBatch loadPiece(FeaturePlan plan, DictionaryEncoder encoder, Piece piece, long number) {
        KeyedBatch batch = KeyedBatch.forEvents(plan, encoder.codes(), sequence(plan, encoder), piece.rows());
        return encoder.fill(batch, encoded(plan, encoder, piece.query(), number));
    }

    /** The column that breaks ties, if the order of arrival cannot. A join does not promise to keep the order of its rows. */
    Optional<Column> sequence(FeaturePlan plan, DictionaryEncoder encoder) {
        boolean isNeeded = sequenced || (plan.dependsOnOrder() && encoder.joinsEvents());
        return isNeeded ? Optional.of(EventColumns.SEQUENCE) : Optional.empty();
    }

    /** The events of a numbered piece as they go to the kernels. */
    DictionaryProjection encoded(FeaturePlan plan, DictionaryEncoder encoder, Query piece, long number) {
        Optional<Column> sequence = sequence(plan, encoder);
        boolean losesOrder = !sequenced && sequence.isPresent();
        String numbered = "*, " + EventColumns.SEQUENCE.as((number << PIECE_SHIFT) + " + row_number() OVER ()");
        DictionaryProjection projection = encoder.keyed(losesOrder ? piece.select(numbered) : piece, false);
        for (int input = 0; input < plan.inputs().size(); input++) {
            Column value = plan.inputColumn(input);
            String presence = value.type().equals(SqlType.BOOLEAN)
                    ? "s." + value.sql()
                    : "CASE WHEN s." + value.sql() + " IS NOT NULL THEN true END";
            projection.add(value, plan.needsValues(input) ? encoder.encode(projection, input, value) : presence);
        }
        if (plan.late()) {
            projection.keep(TimeExtent.DELAY);
        }

        sequence.ifPresent(projection::keep);
        return projection;
    }

    private KeyedBatch loadSummaries(FeaturePlan plan, DictionaryEncoder encoder) {
        DictionaryProjection projection = encoder.keyed(Query.unionAll(summaries), false);
        encoder.addEncodedStates(projection);
        return encoder.fill(KeyedBatch.forSummaries(plan, encoder.codes()), projection);
    }
}
