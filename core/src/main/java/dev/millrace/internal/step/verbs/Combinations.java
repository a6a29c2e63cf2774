package dev.millrace.internal.step.verbs;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The combinations that a {@link Complete} expects in each group. They are the product of some <b>factors</b>, which are joined
 * on the groups' columns: the distinct rows of {@code keys}, and each other column's distinct values. Nulls are equal.
 *
 * @param completed the columns besides those of the groups
 */
record Combinations(
        List<Column> groups, List<Column> completed, Optional<Keys> keys, long maxRows, SourceLocation place) {
    /** A table of keys, and those of the columns that it has. */
    record Keys(BoundTable table, List<JoinKey.Bound> pairs) {}

    List<Column> columns() {
        return Lists.union(groups, completed);
    }

    /** The combinations that no row has. */
    PlannedTable missing(PlanningContext planning, PlannedTable rows) {
        PlannedTable present = distinct(planning, "combinations in the rows", rows, columns());
        List<PlannedTable> factors = factors(planning, present);
        checkSize(planning, factors);
        PlannedTable all = product(planning, "all combinations", factors);
        return PlannedTable.unordered(all.schema(), join(planning.within("missing"), all, "ANTI", present, "l.*"));
    }

    /** The keys come first, as only they can leave a group empty. Then no partial product is larger than the full one. */
    private List<PlannedTable> factors(PlanningContext planning, PlannedTable present) {
        List<PlannedTable> factors = new ArrayList<>();
        List<Column> supplied = keys.map(table -> Lists.map(table.pairs(), JoinKey.Bound::merged))
                .orElse(List.of());
        keys.ifPresent(table -> {
            List<String> items = Lists.zip(
                    supplied, table.pairs(), (column, pair) -> column.as(pair.rightSql("", planning.times())));
            PlannedTable rows = planning.table(table.table()).select(Schema.of(supplied), items);
            PlannedTable known = distinct(planning, "keys", rows, supplied);
            noteUnknown(planning.within("not in the keys"), present, known, table.table());
            factors.add(known);
        });
        List<Column> own = Lists.filter(completed, column -> !supplied.contains(column));
        // A stage is not named after its column: a pivot may have taken that name from confidential rows.
        for (int i = 0; i < own.size(); i++) {
            factors.add(distinct(planning, "values " + (i + 1), present, Lists.plus(groups, own.get(i))));
        }
        if (own.isEmpty() && !supplied.containsAll(groups)) {
            factors.add(distinct(planning, "groups", present, groups));
        }
        return factors;
    }

    /** Codes that are written in two ways, as 1001 and 01001, would otherwise stand side by side unnoticed. */
    private static void noteUnknown(
            PlanningContext planning, PlannedTable present, PlannedTable known, BoundTable keys) {
        String example = "min(" + ExpressionProbe.describeValues(known.schema().columns()) + ")";
        planning.queryEach("find", join(planning, present, "ANTI", known, "l.*"), rows -> rows.select(example))
                .filter(row -> !row.isNull(0))
                .map(row -> row.text(0))
                .min(Comparator.naturalOrder())
                .ifPresent(values -> planning.note(
                        "complete",
                        Words.printable(
                                "'complete' kept rows that match no row of '" + keys.name() + "', as where " + values),
                        Map.of()));
    }

    private static PlannedTable distinct(
            PlanningContext planning, String what, PlannedTable rows, List<Column> columns) {
        return new Aggregation(columns, List.of()).plan(planning, what, rows);
    }

    /** A single factor multiplies nothing, so it has no limit. */
    private void checkSize(PlanningContext planning, List<PlannedTable> factors) {
        double most = factors.stream().mapToDouble(PlannedTable::rows).reduce(1, (some, more) -> some * more);
        if (factors.size() == 1 || most <= (double) maxRows) {
            return;
        }
        double rows = groups.isEmpty() ? most : countByGroup(planning, factors);
        if (rows > (double) maxRows) {
            String sizes = Lists.join(
                    factors,
                    ", ",
                    factor -> String.format(
                            Locale.ROOT,
                            "%,d of '%s'",
                            factor.rows(),
                            String.join("' with '", Column.names(factor.schema().columns()))));
            throw MillraceException.failure(
                    place,
                    String.format(
                            Locale.ROOT,
                            "'complete' would make %,.0f rows, and the limit is %,d. The values are %s. Name fewer columns, complete within a 'group_by', or raise 'max_rows' in the step.",
                            rows,
                            maxRows,
                            sizes));
        }
    }

    /** The size of the product, from that of each factor in each group. Counts in doubles cannot overflow. */
    private double countByGroup(PlanningContext planning, List<PlannedTable> factors) {
        List<Column> counts =
                Lists.indexed(factors.size(), i -> new Column(Sql.RESERVED + "count_" + i, SqlType.DOUBLE));
        List<PlannedTable> sizes = Lists.indexed(factors.size(), i -> {
            Column count = counts.get(i);
            List<Column> own = Lists.filter(groups, factors.get(i).schema().columns()::contains);
            PlannedTable ones = factors.get(i)
                    .select(
                            Schema.of(Lists.plus(own, count)),
                            Lists.plus(Lists.map(own, Column::sql), count.as("1::DOUBLE")));
            return new Aggregation(own, List.of(Aggregation.Call.of("sum", count, count)))
                    .plan(planning, "count the values " + (i + 1), ones);
        });
        String total = "coalesce(sum(" + Lists.join(counts, " * ", Column::sql) + "), 0)";
        return planning.queryEach(
                        "count the combinations",
                        product(planning, "sizes of the groups", sizes).parts(),
                        rows -> rows.select(total))
                .mapToDouble(row -> Double.parseDouble(row.text(0)))
                .sum();
    }

    /** Each partial product is stored, which cuts it into parts of a block each. The smaller side may be broadcast. */
    private static PlannedTable product(PlanningContext planning, String what, List<PlannedTable> factors) {
        PlannedTable product = factors.get(0);
        for (int i = 1; i < factors.size(); i++) {
            boolean isLarger = product.rows() >= factors.get(i).rows();
            PlannedTable left = isLarger ? product : factors.get(i);
            PlannedTable right = isLarger ? factors.get(i) : product;
            List<Column> own = left.schema().columns();
            List<Column> all = Lists.union(own, right.schema().columns());
            String items = Lists.join(all, ", ", column -> (own.contains(column) ? "l." : "r.") + column.sql());
            PlanningContext step = planning.within(what + " " + i);
            product = Blocks.store(
                    step, "store", PlannedTable.unordered(Schema.of(all), join(step, left, "INNER", right, items)));
        }
        return product;
    }

    /** Joins on the columns that both sides have, which may be none. */
    private static List<Part> join(
            PlanningContext planning, PlannedTable left, String how, PlannedTable right, String items) {
        List<Column> shared =
                Lists.filter(left.schema().columns(), right.schema().columns()::contains);
        JoinCondition on = new JoinCondition(
                Lists.map(shared, column -> new JoinKey.Bound(column, column, column.type())), true, planning.times());
        return JoinDistribution.pair(
                planning,
                left,
                on.left(),
                right,
                on.right(),
                (some, others) -> some.join(how, others, on.equal(), items));
    }

    Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Lineage lineage = input.chosenBy(input.of(Column.names(columns())));
        if (keys.isPresent()) {
            Lineage supplied = tables.apply(keys.get().table());
            for (JoinKey.Bound pair : keys.get().pairs()) {
                String name = pair.left().name();
                lineage = lineage.chosenBy(supplied.across(List.of(name)))
                        .with(name, Lineage.union(input.of(name), supplied.of(name)));
            }
        }
        return lineage;
    }
}
