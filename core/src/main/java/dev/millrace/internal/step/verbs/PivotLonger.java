package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlannedTable.Layout;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlError;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Makes a row of each row and each of some columns, with that column's name and its value. */
public record PivotLonger(List<SourceText> columns, SourceText namesTo, SourceText valuesTo) implements Step {
    public static PivotLonger read(YamlNode node) {
        YamlFields fields = node.fields(List.of("columns", "names_to", "values_to"));
        List<SourceText> columns = fields.required("columns", YamlNode::texts);
        if (columns.isEmpty()) {
            throw node.mistake("'pivot_longer' needs at least one column in 'columns'.");
        }
        return new PivotLonger(
                columns,
                fields.essential("names_to", YamlNode::text).orElse(new SourceText("name", node.place())),
                fields.essential("values_to", YamlNode::text).orElse(new SourceText("value", node.place())));
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        List<Column> stacked = input.columns(columns, scope.mistakes());
        List<Column> kept = Lists.filter(input.columns(), column -> !stacked.contains(column));
        Column name = new Column(freeName(namesTo, "names_to", kept), SqlType.TEXT);
        Column value = new Column(freeName(valuesTo, "values_to", Lists.plus(kept, name)), commonType(stacked));

        // The columns first become one list, as DuckDB copies every input of an unnest into each output vector.
        RowOrder.Changed own = RowOrder.apartFromValues(input);
        Column values = new Column(Sql.RESERVED + "values", value.type().list());
        Map<Column, String> forEachRow = new HashMap<>(own.computed());
        forEachRow.put(
                values,
                "[" + Lists.join(stacked, ", ", column -> converted(column, value.type(), scope.times())) + "]");
        SelectList gathered =
                SelectList.of(Lists.concat(Lists.plus(kept, values), own.order().hidden()), forEachRow);

        // The lists of one SELECT are taken side by side, and give a row for each place in them.
        RowOrder order = own.order().then(SqlType.INTEGER);
        Map<Column, String> forEachCopy = new HashMap<>();
        forEachCopy.put(order.lastTie(), "unnest(range(" + stacked.size() + ")::INTEGER[])");
        forEachCopy.put(name, "unnest([" + Lists.join(Column.names(stacked), ", ", Sql::text) + "])");
        forEachCopy.put(value, "unnest(" + values.sql() + ")");
        Schema schema = input.withColumns(Lists.concat(kept, List.of(name, value)))
                .withGroups(Lists.filter(input.groups(), Column.among(kept)))
                .withOrder(order);
        String items = SelectList.of(schema.physicalColumns(), forEachCopy).sql();
        return new Bound(schema, stacked, kept, rows -> rows.project(gathered).select(items));
    }

    private static String freeName(SourceText name, String key, List<Column> taken) {
        if (Column.find(taken, Schema.newName(name)).isPresent()) {
            throw name.mistake(
                    "'pivot_longer' would make a second column '" + name + "'. Give '" + key + "' another name.");
        }
        return name.value();
    }

    private SqlType commonType(List<Column> stacked) {
        SqlType type = SqlType.NULL;
        for (Column column : stacked) {
            type = SqlType.common(type, column.type()).orElseThrow(() -> {
                Column first = Lists.filter(stacked, other -> !other.type().equals(SqlType.NULL))
                        .get(0);
                return columns.get(0)
                        .mistake("these cannot share the column '" + valuesTo + "': " + first.described() + ", but "
                                + column.described() + ". Cast one with 'mutate', or leave it out of 'columns'.");
            });
        }
        return type;
    }

    /** An exact number becomes a double only if that double, or its shortest digits, give the number again. */
    private static String converted(Column column, SqlType type, TimeSql times) {
        String value = column.sql();
        String converted = times.convert(value, column.type(), type);
        if (!type.isReal() || !(column.type().exceedsDoubles() || column.type().precision() > 15)) {
            return converted;
        }
        String message = Sql.text("'" + column.name() + "' has the value ") + " || " + value + " || "
                + Sql.text(", which would lose digits beside the doubles in 'pivot_longer'."
                        + " Cast the columns to one type with 'mutate'");
        String returns = "TRY_CAST(%s AS " + column.type().name() + ") IS NOT DISTINCT FROM %s";
        return "CASE WHEN " + returns.formatted(converted, value) + " THEN " + converted
                + " WHEN " + returns.formatted(SqlType.TEXT.cast(converted), value) + " THEN " + converted
                + " WHEN " + SqlError.sql(message) + " THEN NULL END";
    }

    private record Bound(Schema schema, List<Column> stacked, List<Column> kept, UnaryOperator<Query> stack)
            implements BoundStep {
        /** A part may grow to this many blocks and still run inside the task that reads it. A longer one is stored and cut. */
        private static final int MAX_BLOCKS = 8;

        @Override
        public boolean readsOrder() {
            return false;
        }

        @Override
        public PlannedTable plan(PlanningContext planning, PlannedTable input) {
            List<Part> parts = Lists.map(
                    input.parts(),
                    part -> new Part(stack.apply(part.query()), part.rows() * stacked.size(), part.origin()));
            Layout layout = input.layout() == Layout.UNORDERED ? Layout.UNORDERED : Layout.STABLE;
            PlannedTable longer =
                    new PlannedTable(schema, parts, layout, input.partitioning().keeping(Column.among(kept)));
            boolean isTooLong = parts.stream().anyMatch(part -> part.rows() / MAX_BLOCKS > planning.blockRows());
            return isTooLong ? Blocks.store(planning, "store", longer) : longer;
        }

        @Override
        public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
            return input.with(schema.columns().get(kept.size()).name(), Set.of())
                    .with(
                            schema.columns().get(kept.size() + 1).name(),
                            Lineage.stacking(Lists.map(stacked, column -> input.of(column.name()))))
                    .leaving(schema.columns(), Set.of());
        }
    }
}
