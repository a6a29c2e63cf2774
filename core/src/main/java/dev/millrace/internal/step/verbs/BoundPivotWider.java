package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A {@code pivot_wider} whose columns are known. Rows with equal ids are brought together, checked, and made into
 * {@link WideRows}. Each new row stands where the first of its old ones did.
 *
 * @param ids the columns that are kept
 * @param names those that get a column, as the rows give them
 */
record BoundPivotWider(Schema schema, List<Column> ids, PivotNames naming, List<String> names, List<Spread> spread)
        implements BoundStep {
    /** Bytes that sort as the input's rows do. */
    static final Column POSITION = new Column(Sql.RESERVED + "position", SqlType.BLOB);

    /** The index of a row's name. All the names that get no column share the next one. */
    static final Column INDEX = new Column(Sql.RESERVED + "index", SqlType.INTEGER);

    /**
     * A new column.
     *
     * @param value the column that its values come from
     * @param index that of its name
     * @param fill SQL for a cell that no row gives
     */
    record Spread(Column column, Column value, int index, Optional<String> fill) {}

    static BoundPivotWider of(
            Schema input, List<Column> ids, PivotNames naming, List<String> names, List<Spread> spread) {
        Schema schema = input.withColumns(Lists.concat(ids, Lists.map(spread, Spread::column)))
                .withGroups(Lists.filter(input.groups(), Column.among(ids)))
                .withOrder(input.order().asOneKey());
        return new BoundPivotWider(schema, ids, naming, names, spread);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        naming.checkUnambiguous(planning, input, names);
        List<Column> columns = input.schema().columns();
        List<String> items = Lists.concat(
                Lists.map(columns, Column::sql),
                List.of(POSITION.as(SortKey.bytes(input.schema().sortKeys())), INDEX.as(naming.indexIn(names))));
        PlannedTable indexed = new RowWiseStep(
                        Schema.of(Lists.concat(columns, List.of(POSITION, INDEX))), rows -> rows.select(items))
                .plan(input);
        PlannedTable gathered = Shuffle.byKeys(planning, "shuffle", indexed, ids);
        check(planning, gathered);
        return new WideRows(schema, ids, names.size(), spread).plan(planning, gathered);
    }

    /** Fails on the first cell that has two values, and notes the rows whose names get no column. */
    private void check(PlanningContext planning, PlannedTable cells) {
        String isListed = INDEX.sql() + " < " + names.size();
        List<Column> cell = Lists.concat(ids, naming.from());
        String template = """
                SELECT coalesce(sum(n) FILTER (NOT listed), 0), min(name) FILTER (NOT listed), hex(min(position) FILTER (listed)),
                       arg_min(words, (position, words)) FILTER (listed), arg_min(n, (position, words)) FILTER (listed)
                FROM (SELECT count(*), min({}), {}, {}, {} FROM ({}) GROUP BY {}, {} HAVING count(*) > 1 OR NOT {})
                     t(n, position, listed, name, words)""";
        List<TextRow> found = planning.queryEach(
                        "check the cells",
                        cells.parts(),
                        rows -> Query.of(
                                template,
                                POSITION.sql(),
                                isListed,
                                naming.sql(),
                                ExpressionProbe.describeValues(cell),
                                rows,
                                Column.list(cell),
                                INDEX.sql(),
                                isListed))
                .toList();
        found.stream()
                .filter(row -> !row.isNull(2))
                .min(Comparator.comparing((TextRow row) -> row.text(2)).thenComparing(row -> row.text(3)))
                .ifPresent(row -> {
                    throw naming.failure(
                            "'pivot_wider' has " + Words.count(row.integer(4), "value")
                                    + " for one cell, where " + row.text(3) + examples(planning, cells, row)
                                    + ". Make them one with 'summarise' or 'distinct' first, or keep a column that tells them apart.");
                });
        noteUnlisted(planning, Lists.filter(found, row -> row.integer(0) > 0));
    }

    /** The first two values of the cell that the check found. */
    private String examples(PlanningContext planning, PlannedTable cells, TextRow found) {
        String isCell = "hex(min(" + POSITION.sql() + ") OVER (PARTITION BY " + Column.list(Lists.plus(ids, INDEX))
                + ")) = " + Sql.text(found.text(2));
        String template = "SELECT {} FROM ({}) QUALIFY {} ORDER BY {} LIMIT 2";
        String words = ExpressionProbe.describeValues(values());
        return planning.queryEach(
                        "find the values",
                        cells.parts(),
                        rows -> Query.of(template, words, rows, isCell, POSITION.sql()))
                .map(row -> row.text(0))
                .collect(Collectors.joining(", then ", ": ", ""));
    }

    private void noteUnlisted(PlanningContext planning, List<TextRow> found) {
        long rows = found.stream().mapToLong(row -> row.integer(0)).sum();
        found.stream()
                .map(row -> row.text(1))
                .min(Comparator.naturalOrder())
                .ifPresent(name -> planning.note(
                        "pivot_wider",
                        Words.printable("'pivot_wider' left out the values of " + Words.count(rows, "row") + " whose "
                                + naming.described() + " is not in 'names', such as '" + name + "'"),
                        Map.of("rows", rows)));
    }

    private List<Column> values() {
        return Lists.distinct(Lists.map(spread, Spread::value));
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Lineage grouped = input.chosenBy(input.of(Column.names(ids))).afterSummary();
        Set<Lineage.Mark> chooses = Lineage.indirect(grouped.across(Column.names(naming.from())));
        Map<String, Set<Lineage.Mark>> columns = new HashMap<>(grouped.columns());
        spread.forEach(one -> columns.put(Sql.fold(one.column().name()), Lineage.union(chooses, ofCells(one, input))));
        return new Lineage(columns, grouped.rows(), grouped.summarised()).leaving(schema.columns(), Set.of());
    }

    /** A column takes the values of the rows that give its name, as if a CASE chose them. */
    private Set<Lineage.Mark> ofCells(Spread one, Lineage input) {
        String value = one.value().name();
        String name = names.get(one.index());
        return input.tracesValues(Lists.plus(Column.names(naming.from()), value))
                ? Lineage.union(
                        Lineage.within(input.of(value), Map.of(naming.place().toString(), name)),
                        Set.of(new Lineage.Condition(naming.condition(name))))
                : input.of(value);
    }
}
