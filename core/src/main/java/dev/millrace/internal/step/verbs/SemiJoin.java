package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.NarrowingStep;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps the rows that have a match in another table, or those that have none. They keep their order. */
record SemiJoin(Schema schema, BoundTable other, JoinCondition keys, Optional<PredicateJoin> on, boolean keepsMatched)
        implements NarrowingStep {
    @Override
    public List<Column> inputs() {
        return deciding().left();
    }

    private MatchColumns deciding() {
        return MatchColumns.of(keys, on);
    }

    @Override
    public PlannedTable planNarrow(PlanningContext planning, PlannedTable input, Schema output) {
        if (on.isPresent()) {
            PlannedTable right = deciding().planRight(planning.table(other), List.of());
            return on.get().plan(planning, input, right, output, ownColumns(output));
        }
        JoinDistribution distribution = JoinDistribution.of(
                planning,
                new JoinDistribution.Side(input, keys.left(), true),
                new JoinDistribution.Side(otherKeys(planning), keys.right(), false));
        String how = keepsMatched ? "SEMI" : "ANTI";
        List<Part> parts = Lists.map(
                distribution.pairs(),
                pair -> pair.left().map(rows -> rows.join(how, pair.right().query(), keys.equal(), "l.*")));
        return distribution.table(output, parts, keys.leftColumns());
    }

    @Override
    public Optional<LiveRows> live(PlanningContext planning, LiveRows input) {
        if (on.isPresent()) {
            return Optional.of(on.get()
                    .live(input, schema, deciding().planRight(planning.table(other), List.of()), ownColumns(schema)));
        }
        return Optional.of(JoinIndex.join(
                input,
                otherKeys(planning),
                keys.rightColumns(),
                keys,
                candidates -> (pairs, multiplied) -> {},
                (rows, right) -> rows.join(keepsMatched ? "SEMI" : "ANTI", right, keys.equal(), "l.*")));
    }

    private static String ownColumns(Schema output) {
        return Lists.join(output.physicalColumns(), ", ", column -> "l." + column.sql());
    }

    /** A large table often has few keys, which can then be broadcast. */
    private PlannedTable otherKeys(PlanningContext planning) {
        PlannedTable rows = planning.table(other);
        Schema narrow = Schema.of(keys.rightColumns());
        return rows.rows() <= planning.blockRows()
                ? rows.map(narrow, query -> query.select(Column.list(narrow.columns())))
                : new Aggregation(narrow.columns(), List.of()).plan(planning, "keys of the other side", rows);
    }

    @Override
    public List<String> reads() {
        return List.of(other.name());
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        return input.chosenBy(deciding().marks(input, tables.apply(other)));
    }
}
