package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ColumnRoles;
import dev.millrace.internal.plan.InstantLiteral;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Optional;

/**
 * The step {@code grid}: one row for each key and each multiple of a period after the key's first event, up to the
 * table's {@code until}. No row exists because of a later event.
 *
 * @param keysOf a table whose keys all get every instant, from the first event of any
 * @param to the end of the range, which it does not include
 */
public record GridStep(
        EveryPeriod every,
        Optional<List<SourceText>> by,
        Optional<SourceText> keysOf,
        Optional<InstantLiteral> from,
        Optional<InstantLiteral> to,
        SourceLocation place)
        implements Step {
    public static GridStep read(YamlNode node) {
        YamlFields fields = node.fields(List.of("every", "by", "keys", "from", "to", "max_rows"));
        Optional<InstantLiteral> from = fields.optional("from", InstantLiteral::read);
        Optional<InstantLiteral> to = fields.optional("to", InstantLiteral::read);
        return new GridStep(
                EveryPeriod.read(fields).orElseThrow(() -> fields.missing("'every' is missing here.")),
                fields.essential("by", YamlNode::texts),
                fields.essential("keys", YamlNode::text),
                from,
                to,
                node.place());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        TimeSql times = scope.times();
        if (from.isPresent()
                && to.isPresent()
                && from.get().nanos(times) >= to.get().nanos(times)) {
            scope.mistakes().add(place, "'from' must be before 'to'.");
        }
        List<SourceText> keyNames =
                by.map(names -> input.expand(names, scope.mistakes())).orElse(input.defaultKey(place));
        List<Column> keys = input.keyColumns(keyNames, place, scope.mistakes());
        TimeColumn timeColumn = TimeColumn.of(input, "this table", place, scope.times());
        if (keys.contains(timeColumn.column())) {
            throw MillraceException.mistake(
                    place, "'" + timeColumn.column().name() + "' is the time, so it cannot be a key of the grid too.");
        }
        EventVisibility visibility = EventVisibility.of(timeColumn);
        Optional<BoundTable> keyTable = keysOf.map(scope::tableInAnyOrder);
        List<JoinKey.Bound> pairs =
                keyTable.map(table -> keysIn(table, keyNames, input)).orElse(List.of());
        List<Column> outputKeys = keyTable.isPresent() ? Lists.map(pairs, GridStep::keyOf) : keys;
        Column time = new Column(timeColumn.column().name(), SqlType.INSTANT);
        ColumnRoles own = input.roles();
        ColumnRoles roles =
                new ColumnRoles(own.time(), Optional.of(keyNames), Optional.empty(), Optional.empty(), own.until());
        List<Column> columns = Lists.plus(outputKeys, time);
        Schema output =
                Schema.of(columns).withRoles(roles).withGroups(input.groups()).withProvenance(RowProvenance.fresh());
        return new BoundGrid(this, output, visibility, keys, keyTable, pairs);
    }

    private List<JoinKey.Bound> keysIn(BoundTable table, List<SourceText> names, Schema input) {
        if (names.isEmpty()) {
            throw MillraceException.mistake(
                    place, "'keys' needs key columns. Give this table a 'key', or the grid a 'by'.");
        }
        List<SourceText> theirs = names.size() == 1 ? List.of(table.nameOfKey(names.get(0))) : names;
        return Lists.distinct(Lists.zip(names, theirs, (own, other) -> new JoinKey(own, other).bind(input, table)));
    }

    /** A key keeps its name, and takes the type that it has in the table of keys. */
    static Column keyOf(JoinKey.Bound pair) {
        return new Column(pair.left().name(), pair.right().type(), pair.right().remark());
    }
}
