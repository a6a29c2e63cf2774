package dev.millrace.internal.score;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlError;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Some rows that are to be scored.
 *
 * @param place where the user gave them
 */
record AskedRows(PlannedTable rows, SourceLocation place) {
    /** The rows in the schema that a plan was bound to. */
    record Prepared(ScoringPlan.Bound plan, PlannedTable rows) {}

    /** The rows' own time, if they bring it. */
    Optional<TimeColumn> time(ScoringPlan plan, TimeSql times) {
        return Column.find(rows.schema().columns(), plan.time().name()).map(own -> {
            Column unused = typed(plan.time(), own);
            return new TimeColumn(new SourceText(own.name(), place), own, Optional.empty(), rows.schema(), times);
        });
    }

    /**
     * Gives the columns the names and types that they had in training, and notes the rows' order.
     *
     * @param at the time of rows that bring none
     */
    Prepared prepare(ScoringPlan plan, long at, PlanningContext planning, Consumer<RowCounts> rejects) {
        Schema given = rows.schema();
        checkComplete(plan);
        Map<Column, String> values = new LinkedHashMap<>();
        List<Column> known = Lists.plus(Lists.concat(plan.required(), plan.optional()), plan.time());
        List<String> computed = new ArrayList<>();
        for (Column own : given.columns()) {
            Optional<Column> inTraining = Column.find(known, own.name());
            if (inTraining.isPresent()) {
                Column column = typed(inTraining.get(), own);
                values.put(column, converted(own, column.type(), planning.times()));
            } else if (plan.makes(own.name())) {
                computed.add(own.name());
            } else {
                values.put(own, own.sql());
            }
        }
        if (!computed.isEmpty()) {
            planning.note(
                    "ignored",
                    "the table computes its own " + Lists.join(computed, ", ", name -> "'" + name + "'")
                            + ", so those of the rows were left out",
                    Map.of("columns", computed));
        }
        if (!given.has(plan.time().name())) {
            RowTime time = RowTime.of(plan.time(), at, planning.times());
            values.put(time.column(), time.sql());
        }
        List<Column> brought = List.copyOf(values.keySet());
        List<SortKey> order = new ArrayList<>();
        for (SortKey key : given.sortKeys()) {
            Column hidden = new Column(
                    ScoringPlan.POSITION.name() + order.size(), key.column().type());
            order.add(new SortKey(hidden, key.descending()));
            values.put(hidden, key.column().sql());
        }
        RowOrder ordered = (given.order().hasOrigin() ? RowOrder.SOURCE : RowOrder.BY_VALUE).arrangedBy(order);
        ScoringPlan.Bound bound = plan.bind(brought, ordered, rejects);
        List<String> items = Lists.map(
                bound.input().physicalColumns(), column -> column.as(values.getOrDefault(column, column.sql())));
        return new Prepared(bound, Blocks.store(planning, "rows", rows.select(bound.input(), items)));
    }

    private void checkComplete(ScoringPlan plan) {
        List<Column> missing =
                Lists.filter(plan.required(), column -> !rows.schema().has(column.name()));
        if (!missing.isEmpty()) {
            throw MillraceException.mistake(
                    place,
                    "the rows lack " + describe(missing) + ", which the steps of '"
                            + plan.table().name()
                            + "' read. They have "
                            + String.join(", ", Column.names(rows.schema().columns()))
                            + ". Add or rename a column.");
        }
    }

    static String describe(List<Column> columns) {
        return Lists.join(columns, ", ", column -> "'" + column.name() + "' (" + column.type() + ")");
    }

    /** The column as the steps will see it. Timestamps keep their own kind, so that none loses a nanosecond or its offset. */
    private Column typed(Column inTraining, Column own) {
        SqlType wanted = inTraining.type();
        SqlType type = own.type();
        if (wanted.equals(SqlType.NULL) || (wanted.isTimestamp() && type.isTimestamp())) {
            return new Column(inTraining.name(), type);
        }
        if (SqlType.common(wanted, type).isEmpty() || (wanted.equals(SqlType.DATE) && type.isTimestamp())) {
            throw MillraceException.mistake(
                    place,
                    "in the rows " + own.described() + ", but in training " + inTraining.described()
                            + ". Give it the same type.");
        }
        return wanted.isTimestamp() ? new Column(inTraining.name(), SqlType.INSTANT) : inTraining;
    }

    /** A cast that would change an exact number, as by rounding it, fails. */
    private static String converted(Column own, SqlType type, TimeSql times) {
        if (own.type().equals(type) || type.isTemporal() || type.isReal()) {
            return times.convert(own.sql(), own.type(), type);
        }
        String cast = "try_cast(" + own.sql() + " AS " + type.name() + ")";
        String message = Sql.text("in the rows '" + own.name() + "' has the value ") + " || " + own.sql()
                + "::VARCHAR || " + Sql.text(", which does not fit its type in training, " + type);
        return "CASE WHEN " + cast + " IS NOT DISTINCT FROM " + own.sql() + " THEN " + cast + " WHEN "
                + SqlError.sql(message) + " THEN NULL END";
    }
}
