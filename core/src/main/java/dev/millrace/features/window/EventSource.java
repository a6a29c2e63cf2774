package dev.millrace.features.window;

import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Workbench;
import dev.millrace.time.Extent;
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
    Timeline pullEvents(Workbench bench, Program program, Codes codes) {
        Projection projection = codes.keyed(raw, false);
        List<Timeline.Pulled> pulled = new ArrayList<>();
        for (int input = 0; input < program.inputs().size(); input++) {
            Column value = program.inputColumn(input);
            Wire wire = Wire.of(program, input);
            boolean needed = program.needsValues(input);
            pulled.add(new Timeline.Pulled(
                    new Column(value.name(), needed ? wire.type() : SqlType.BOOLEAN), needed ? wire.words() : 0));
            projection.add(
                    value,
                    needed
                            ? codes.encode(projection, input, value)
                            : "CASE WHEN s." + value.sql() + " IS NOT NULL THEN true END");
        }
        if (program.late()) {
            pulled.add(new Timeline.Pulled(Extent.DELAY, 1));
            projection.add(Extent.DELAY, "s." + Extent.DELAY.sql());
        }
        if (sequenced) {
            pulled.add(new Timeline.Pulled(EventColumns.SEQUENCE, 1));
            projection.add(EventColumns.SEQUENCE, "s." + EventColumns.SEQUENCE.sql());
        }
        return Timeline.ofEvents(bench, codes, projection.query(), pulled, rawRows);
    }

    /** For each fold, a column for its count and one for each of its words. */
    Timeline pullSummaries(Workbench bench, Program program, Codes codes) {
        Projection projection = codes.keyed(Query.unionAll(summaries), false);
        List<Timeline.Pulled> pulled = new ArrayList<>();
        for (int fold = 0; fold < program.folds().size(); fold++) {
            for (Column stored : Summaries.state(program, fold)) {
                pulled.add(new Timeline.Pulled(new Column(stored.name(), SqlType.BIGINT), 1));
                boolean coded = !stored.type().equals(SqlType.BIGINT);
                projection.add(
                        stored,
                        coded
                                ? codes.encode(
                                        projection, program.folds().get(fold).input(), stored)
                                : "s." + stored.sql());
            }
        }
        return Timeline.ofEvents(bench, codes, projection.query(), pulled, codes.keyCount());
    }
}
