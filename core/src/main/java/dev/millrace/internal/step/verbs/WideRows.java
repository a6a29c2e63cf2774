package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.verbs.BoundPivotWider.Spread;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the wide rows of a {@code pivot_wider}. The cells of each row are collected in lists, which are then put in the order
 * of the names and taken apart.
 *
 * <p>DuckDB's PIVOT is not used, as it would plan every column again for each shard of the cells, and sort the wide rows.
 *
 * @param names how many names get a column
 */
record WideRows(Schema schema, List<Column> ids, int names, List<Spread> spread) {
    /** Up to here, a query is quick to plan, and a search for each name is quicker than sorting a row's cells. */
    private static final int FEW_NAMES = 128;

    /** The index of each cell's name. */
    private static final Column INDEXES = new Column(Sql.RESERVED + "indexes", SqlType.INTEGER.list());

    /** For each name, where its value is in a list that starts with the fill and goes on with the cells. */
    private static final String POSITIONS = Sql.RESERVED + "positions";

    /** @param cells rows with equal ids share a part, and no two of them have the same name */
    PlannedTable plan(PlanningContext planning, PlannedTable cells) {
        List<Column> listed =
                Lists.concat(Lists.concat(ids, List.of(first(), INDEXES)), Lists.map(lists(), CellList::column));
        PlannedTable rows = cells.map(Schema.of(listed), this::collect);
        if (names > FEW_NAMES && rows.parts().size() > 1) {
            // A shard of the cells may make only a few rows, which would not repay planning so many columns.
            PlannedTable stored = Blocks.store(planning, "collect the cells", rows);
            rows = PlannedTable.unordered(stored.schema(), PartBatches.of(stored.parts(), PivotNames.MAX_COLUMNS));
        }
        return Blocks.store(planning, "pivot", rows.map(schema, this::takeApart).partitionedBy(ids));
    }

    /** Where the first of a row's cells stood. */
    private Column first() {
        return schema.order().hidden().get(0);
    }

    /**
     * The values of one column of {@code values_from}, in the type that a block holds.
     *
     * @param one any of the new columns that it fills
     */
    private record CellList(Spread one) {
        Column column() {
            return new Column(Sql.RESERVED + "cells_" + one.value().name(), type().list());
        }

        SqlType type() {
            return one.column().type().stored();
        }
    }

    /** A column that has no type has only nulls, and needs no list. */
    private List<CellList> lists() {
        return spread.stream()
                .filter(one -> one.index() == 0 && !one.column().type().equals(SqlType.NULL))
                .map(CellList::new)
                .toList();
    }

    /** The rows are sorted, so that the same cells give the same file. */
    private Query collect(Query cells) {
        String index = BoundPivotWider.INDEX.sql();
        String list = "coalesce(list(%s) FILTER (" + index + " < " + names + "), [])";
        List<String> items = new ArrayList<>(Lists.map(ids, id -> id.as(id.groupValue())));
        items.add(first().as("min(" + BoundPivotWider.POSITION.sql() + ")"));
        items.add(INDEXES.as(list.formatted(index)));
        for (CellList values : lists()) {
            items.add(values.column()
                    .as(list.formatted(values.type().cast(values.one.value().sql()))));
        }
        String keys = ids.isEmpty() ? "()" : Column.list(ids);
        return Query.of("SELECT {} FROM ({}) GROUP BY {} HAVING count(*) > 0", String.join(", ", items), cells, keys)
                .orderBy(first().sql());
    }

    private Query takeApart(Query rows) {
        List<String> ordered = new ArrayList<>(Lists.map(Lists.plus(ids, first()), Column::sql));
        for (CellList values : lists()) {
            String fill = values.type().cast(values.one.fill().orElse("NULL"));
            ordered.add(values.column()
                    .as("list_select(list_prepend(" + fill + ", "
                            + values.column().sql() + "), " + POSITIONS + ")"));
        }
        List<String> wide = new ArrayList<>(Lists.map(ids, Column::sql));
        for (Spread one : spread) {
            String cell = new CellList(one).column().sql() + "[" + (one.index() + 1) + "]";
            wide.add(one.column().as(one.column().type().cast(cell)));
        }
        wide.add(first().sql());
        return rows.select("*, " + positions() + " AS " + POSITIONS)
                .select(ordered)
                .select(wide);
    }

    /**
     * With many names, the cells are sorted by their indexes, and each is followed by the fill up to the next. A false
     * cell of index -1 stands before the first.
     */
    private String positions() {
        String template = names <= FEW_NAMES
                ? "list_transform(range(%2$s)::INTEGER[], lambda i: coalesce(list_position(%1$s, i), 0) + 1)"
                : "flatten(list_transform(list_zip([0] || list_grade_up(%1$s), [-1] || list_sort(%1$s), list_sort(%1$s) || [%2$s]),"
                        + " lambda cell: list_resize([cell[1] + 1], cell[3] - cell[2], 1)))[2:]";
        return template.formatted(INDEXES.sql(), names);
    }
}
