package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SelectList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Adds a row for each combination of some columns' values that its group lacks, and arranges the rows by those columns.
 *
 * @param keys a table that supplies the values of those of the columns that it has
 */
public record Complete(List<SourceText> columns, Optional<SourceText> keys, List<Fill.Named> fills, long maxRows)
        implements Step {
    public static Complete read(YamlNode node) {
        YamlFields fields = node.fields(List.of("columns", "keys", "fill", "max_rows"));
        List<SourceText> columns = fields.required("columns", YamlNode::texts);
        if (columns.isEmpty()) {
            throw node.mistake("'complete' needs at least one column in 'columns'.");
        }
        return new Complete(
                columns,
                fields.essential("keys", YamlNode::text),
                fields.essential("fill", Fill::readAll).orElse(List.of()),
                fields.optional("max_rows", YamlNode::count).orElse(JoinDistribution.DEFAULT_MAX_ROWS));
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        SourceText where = columns.get(0);
        List<Column> completed = input.columns(columns, scope.mistakes());
        for (Column group : Lists.filter(input.groupColumns(), completed::contains)) {
            scope.mistakes()
                    .add(
                            where.place(),
                            "the rows are grouped by '" + group.name()
                                    + "', and each group is completed alone. Leave it out of 'columns', or 'ungroup' first.");
        }
        List<Column> combined = Lists.union(input.groupColumns(), completed);
        Map<Column, Fill.Bound> filled = Fill.bindAll(
                fills,
                input,
                Lists.filter(input.columns(), column -> !combined.contains(column)),
                "is part of each combination.",
                scope);
        Optional<Combinations.Keys> supplied = keys.map(name -> bindKeys(name, scope, combined, completed));

        Map<Column, Column> retyped = new HashMap<>();
        filled.forEach((column, fill) -> retyped.put(column, fill.column()));
        supplied.ifPresent(table -> table.pairs().forEach(pair -> retyped.put(pair.left(), pair.merged())));
        UnaryOperator<Column> typed = column -> retyped.getOrDefault(column, column);
        // The added rows come from no file.
        RowOrder order = input.order().identifyingAtMost(RowOrder.Identity.POSITION);
        Schema schema = input.withColumns(Lists.map(input.columns(), typed)).withOrder(order);
        Map<Column, String> computed = new HashMap<>();
        filled.forEach((column, fill) ->
                computed.put(fill.column(), fill.column().type().cast(column.sql())));
        supplied.ifPresent(table ->
                table.pairs().forEach(pair -> computed.put(pair.merged(), pair.leftSql("", scope.times()))));
        SelectList items = SelectList.of(schema.physicalColumns(), computed);

        StepSequence sequence = new StepSequence(input);
        List<Column> changed =
                Lists.filter(schema.columns(), column -> !input.columns().contains(column));
        sequence.add(RowWiseStep.changing(schema, changed, rows -> rows.project(items)));
        Combinations combinations =
                new Combinations(schema.groupColumns(), Lists.map(completed, typed), supplied, maxRows, where.place());
        Map<Column, String> values = new HashMap<>();
        filled.values().forEach(fill -> values.put(fill.column(), fill.sql()));
        sequence.add(new AddMissing(schema, combinations, values));
        sequence.add(new Arrange(Lists.map(combined, column -> where.with(column.sql()))).bind(scope, schema));
        List<String> reads =
                supplied.map(table -> List.of(table.table().name())).orElse(List.of());
        return new StepWithLineage(sequence, reads, combinations::trace);
    }

    private static Combinations.Keys bindKeys(
            SourceText name, BindingScope scope, List<Column> combined, List<Column> completed) {
        BoundTable table = scope.table(name);
        Predicate<Column> isThere = column -> table.schema().has(column.name());
        if (completed.stream().noneMatch(isThere)) {
            throw name.mistake("'" + table.name() + "' has none of the columns to complete: '"
                    + String.join("', '", Column.names(completed)) + "'. Give both the same name with 'rename'.");
        }
        List<JoinKey.Bound> pairs = scope.mistakes()
                .requireEach(
                        Lists.filter(combined, isThere),
                        column -> JoinKey.bind(
                                column, table.column(name.with(column.name())), table.name(), name.place()));
        return new Combinations.Keys(table, pairs);
    }

    /** @param fills SQL for the columns of an added row that are not null */
    private record AddMissing(Schema schema, Combinations combinations, Map<Column, String> fills)
            implements BoundStep {
        @Override
        public PlannedTable plan(PlanningContext planning, PlannedTable input) {
            PlannedTable rows = Blocks.withStableOrder(planning, input);
            List<Column> combined = combinations.columns();
            List<String> items = Lists.map(
                    schema.physicalColumns(),
                    column -> combined.contains(column)
                            ? column.sql()
                            : fills.containsKey(column) ? column.as(fills.get(column)) : column.asNull());
            PlannedTable added = combinations.missing(planning, rows).select(schema, items);
            return PlannedTable.unordered(schema, Lists.concat(rows.parts(), added.parts()));
        }
    }
}
