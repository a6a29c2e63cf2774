package dev.millrace.internal.step.stream;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads rows as the events of a live stream, in the order in which a run would process them. */
final class HeldEventReader {
    private static final Column MESSAGE = new Column(Sql.RESERVED + "message", SqlType.TEXT);
    private static final Column TIES = new Column(Sql.RESERVED + "ties", SqlType.TEXT);

    private final BoundStream stream;
    private final EventVectors vectors;
    private final List<SortKey> ties;

    /** @param tiesGoByFile whether rows that are added later may still come first, as their hidden file column says */
    HeldEventReader(BoundStream stream, EventVectors vectors, boolean tiesGoByFile) {
        Schema input = stream.timeColumn.schema();
        this.stream = stream;
        this.vectors = vectors;
        this.ties = Lists.filter(
                RowOrder.beforeRowNumber(input.sortKeys()),
                key -> tiesGoByFile || !key.column().equals(ExpressionProbe.FILE));
    }

    /** Prepares the query. The rows have a {@link TimeExtent#TIME}, and those that tie are in source order. */
    Supplier<Map<String, List<HeldEvent>>> prepare(LiveRows rows) {
        List<ColumnVector> all = vectors.all();
        List<Column> columns = Lists.indexed(
                all.size(),
                i -> new Column(Sql.RESERVED + "v" + i, all.get(i).codec().storageType()));
        List<String> values = Lists.zip(columns, List.copyOf(vectors.sql().values()), Column::as);
        List<SortKey> message = new ArrayList<>();
        for (ColumnVector vector : vectors.timeColumns().sortColumns()) {
            // The order may be held as text, which sorts otherwise than its own column.
            if (!vector.equals(vectors.instants())
                    && !vectors.timeColumns().order().equals(Optional.of(vector))) {
                message.add(SortKey.ascending(columns.get(all.indexOf(vector))));
            }
        }
        Schema input = stream.timeColumn.schema();
        input.roles().order().ifPresent(order -> message.add(SortKey.ascending(input.column(order))));
        List<String> items = List.of(
                Column.list(columns),
                MESSAGE.as(EventVectors.sortableText(message)),
                TIES.as(EventVectors.sortableText(ties)));
        String isEvent = "(" + stream.inherited.hasKey() + ") OR "
                + stream.timeColumn.column().sql() + " IS NULL";
        Supplier<Batch> read = rows.map(query -> stream.declared
                        .withOverflowProbes(query.where(isEvent), stream.inherited.origin(), rows.times())
                        .select(Lists.concat(List.of("*"), values))
                        .select(items))
                .reader(Lists.concat(columns, List.of(MESSAGE, TIES)));
        return () -> byKey(read.get(), all.indexOf(vectors.instants()));
    }

    private Map<String, List<HeldEvent>> byKey(Batch rows, int instants) {
        int width = rows.vectors().size() - 2;
        ColumnVector[] values = rows.vectors().subList(0, width).toArray(ColumnVector[]::new);
        ColumnVector messages = rows.vectors().get(width);
        ColumnVector tieKeys = rows.vectors().get(width + 1);
        Map<String, List<HeldEvent>> byKey = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            if (values[1].isNull(row)) {
                String time = stream.timeColumn.column().name();
                throw stream.stream.failure("was given an event with no time: '" + time
                        + "' is null. Correct it, or add the step 'filter: " + time + " is not null'.");
            }
            HeldEvent event = new HeldEvent(
                    values[instants].getLong(row), messages.getText(row), tieKeys.getText(row), values, row);
            byKey.computeIfAbsent(event.key(), key -> new ArrayList<>()).add(event);
        }
        byKey.values().forEach(events -> events.sort(HeldEvent.ORDER));
        return byKey;
    }
}
