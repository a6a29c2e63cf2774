package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.LabelLookahead;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.NarrowingStep;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A left, inner, right, full or cross join that has been checked. Its rows are in the order of the left table, and a row's matches
 * in that of the other. The other's rows that have no match come last.
 *
 * @param added each new column, with the column of the other table that it comes from
 */
record BoundJoin(
        JoinStep join,
        Schema schema,
        Schema input,
        BoundTable other,
        JoinCondition keys,
        Optional<PredicateJoin> on,
        Map<Column, Column> added)
        implements NarrowingStep {
    /** Bytes that sort as the rows of the other table do. */
    private static final Column MATCH = new Column(Sql.RESERVED + "match", SqlType.BLOB);

    static BoundJoin of(JoinStep join, Schema input, BoundTable other, JoinCondition keys, Optional<PredicateJoin> on) {
        Map<Column, Column> added = addedColumns(join, input, other, keys);
        List<Column> own = Lists.map(
                input.columns(),
                column -> merged(join, keys, column)
                        .map(pair -> new Column(column.name(), pair.type()))
                        .orElse(column));
        LabelsAfterSplit.refuseInJoin(input, other, added.values(), join.with());
        List<LabelLookahead> otherLabels = other.schema().labelContext().labels();
        RowOrder.Changed leftOrder = orderOfLeft(join, input, other.schema());
        RowOrder order = leftOrder.order().isKnown()
                ? leftOrder
                        .order()
                        .then(SqlType.BLOB)
                        .identifyingAtMost(other.schema().order().identity())
                : leftOrder.order();
        Schema schema = input.withColumns(own)
                .plus(List.copyOf(added.keySet()))
                .withOrder(order)
                .withLabelContext(input.labelContext().withLabels(otherLabels))
                .withProvenance(provenance(join, input, other, keys, on, added));
        return new BoundJoin(join, schema, input, other, keys, on, added);
    }

    /** Where the other table has no known order, a row's matches go by their values, but rows with no match have no place. */
    private static RowOrder.Changed orderOfLeft(JoinStep join, Schema input, Schema other) {
        boolean addsRows = join.how().keepsUnmatchedRight();
        if (!input.order().isKnown() || (addsRows && !other.order().isKnown())) {
            return RowOrder.Changed.none(input.order().lost());
        }
        RowOrder.Changed own =
                RowOrder.apartFromValues(input.withOrder(input.order().identifyingAtMost(RowOrder.Identity.POSITION)));
        // The keys of a row with no match are null, and so may be those of a left row, such as a summary's null group.
        return addsRows ? own.then(SqlType.BOOLEAN, "true") : own;
    }

    /** Rows that take their time from the other table, or exist only where it has the same, are that table's events too. */
    private static RowProvenance provenance(
            JoinStep join,
            Schema input,
            BoundTable other,
            JoinCondition keys,
            Optional<PredicateJoin> on,
            Map<Column, Column> added) {
        Map<Column, Column> taken = new HashMap<>(added);
        if (join.how() != JoinStep.How.LEFT) {
            keys.pairs().forEach(pair -> taken.put(pair.left(), pair.right()));
            on.ifPresent(further -> taken.putAll(further.predicate().equalTimes()));
        }
        taken.keySet().removeIf(column -> !column.type().isTemporal() && !added.containsKey(column));
        RowProvenance all = input.provenance();
        for (Map.Entry<Column, Column> column : taken.entrySet()) {
            RowProvenance more =
                    other.schema().provenance().timedBy(column.getValue().name());
            all = all.plus(column.getKey().name(), more);
        }
        return all;
    }

    static Map<Column, Column> addedColumns(JoinStep join, Schema input, BoundTable other, JoinCondition keys) {
        Map<Column, Column> added = new LinkedHashMap<>();
        for (Column column : other.schema().columns()) {
            if (keys.rightColumns().contains(column)) {
                continue;
            }
            String name = column.name()
                    + (input.has(column.name()) ? "_" + join.suffix().orElse(other.name()) : "");
            if (input.has(name) || Column.find(added.keySet(), name).isPresent()) {
                throw join.with()
                        .mistake("the join would make a second column '" + name
                                + "'. Rename or drop one of them first.");
            }
            added.put(new Column(name, column.type(), column.remark()), column);
        }
        return added;
    }

    /** The pair that a column stands for, if it must hold the keys of rows that only the other table has. */
    private static Optional<JoinKey.Bound> merged(JoinStep join, JoinCondition keys, Column column) {
        return keys.pairOf(column).filter(pair -> join.how().keepsUnmatchedRight());
    }

    @Override
    public List<Column> inputs() {
        return deciding().left();
    }

    @Override
    public Predicate<String> needs(Predicate<String> isUsedLater) {
        boolean copiesValues = schema.order().isUsed(isUsedLater)
                && !RowOrder.apartFromValues(input).computed().isEmpty();
        return copiesValues ? name -> true : NarrowingStep.super.needs(isUsedLater);
    }

    @Override
    public Optional<BoundTable> takesOrderOf() {
        return Optional.of(other);
    }

    private MatchColumns deciding() {
        return MatchColumns.of(keys, on);
    }

    @Override
    public PlannedTable planNarrow(PlanningContext planning, PlannedTable rows, Schema output) {
        JoinStep.How how = join.how();
        PlannedTable left = left(rows.schema(), output).plan(rows);
        PlannedTable right = right(planning, output);
        if (on.isPresent()) {
            return on.get().plan(planning, left, right, output, items(output, true));
        }
        JoinDistribution distribution;
        List<JoinSizeCheck.Size> sizes;
        if (how == JoinStep.How.CROSS) {
            distribution = JoinDistribution.crossing(planning, left.counted(planning), right.counted(planning));
            sizes = Lists.map(
                    JoinPairLimit.of(join, planning, left, right).products(distribution.pairs()),
                    product -> new JoinSizeCheck.Size(product, false));
        } else {
            distribution = JoinDistribution.of(
                    planning,
                    new JoinDistribution.Side(left, keys.left(), how.keepsUnmatchedLeft()),
                    new JoinDistribution.Side(right, keys.right(), how.keepsUnmatchedRight()));
            JoinSizeCheck sizeCheck = new JoinSizeCheck(join, keys);
            sizes = sizeCheck.sizes(planning, distribution.pairs());
            if (sizes.stream().mapToDouble(JoinSizeCheck.Size::rows).sum() > (double) join.limit()) {
                sizeCheck.check(planning, left, right);
            }
        }
        List<Query> lefts = Lists.map(distribution.pairs(), pair -> pair.left().query());
        boolean isLeftInOnePair = Set.copyOf(lefts).size() == lefts.size();
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < sizes.size(); i++) {
            JoinDistribution.Pair pair = distribution.pairs().get(i);
            // A row with one match at most needs no key to order its matches, and later sorts are quicker without.
            boolean isLookup = isLeftInOnePair && sizes.get(i).isRightUnique() && !how.keepsUnmatchedRight();
            String items = items(output, !isLookup);
            Query joined = pair.left().query().join(how.sql(), pair.right().query(), keys.equal(), items);
            parts.add(new Part(joined, sizes.get(i).rows(), pair.left().origin()));
        }
        return distribution.table(output, parts, keys.leftColumns());
    }

    /** Gives the left rows the hidden columns that the output has of them, and no others. */
    private RowWiseStep left(Schema rows, Schema output) {
        return output.order().isKnown()
                ? orderOfLeft(join, input, other.schema()).of(rows)
                : RowWiseStep.keeping(rows.withOrder(output.order()));
    }

    /** The columns of the other table that are needed. Its order is one more, if the output keeps that. */
    private PlannedTable right(PlanningContext planning, Schema output) {
        List<Column> taken = Lists.map(Lists.filter(output.columns(), added::containsKey), added::get);
        PlannedTable rows = planning.table(other);
        if (!output.order().isKnown()) {
            return deciding().planRight(rows, taken);
        }
        RowOrder.Changed own = RowOrder.apartFromValues(other.schema());
        List<Column> columns = Lists.plus(other.schema().columns(), MATCH);
        SelectList items =
                SelectList.of(columns, Map.of(MATCH, SortKey.bytes(own.order().keys())));
        RowWiseStep asBytes = new RowWiseStep(Schema.of(columns), query -> query.project(items));
        return deciding().planRight(asBytes.plan(own.of(other.schema()).plan(rows)), Lists.plus(taken, MATCH));
    }

    @Override
    public Optional<LiveRows> live(PlanningContext planning, LiveRows asked) {
        if (join.how().keepsUnmatchedRight()) {
            return Optional.empty();
        }
        RowWiseStep prepared = left(input, schema);
        LiveRows left = asked.map(prepared.wrap());
        PlannedTable right = right(planning, schema);
        String items = items(schema, true);
        if (on.isPresent()) {
            return Optional.of(on.get().live(left, prepared.schema(), right, items));
        }
        return Optional.of(JoinIndex.join(
                left,
                right,
                right.schema().columns(),
                keys,
                candidates -> this::checkLiveSize,
                (rows, matches) -> rows.join(join.how().sql(), matches, keys.equal(), items)));
    }

    private void checkLiveSize(long pairs, long multiplied) {
        if (join.how() == JoinStep.How.CROSS) {
            new JoinPairLimit(join, join.limit()).checkProduct((double) pairs);
        } else {
            new JoinSizeCheck(join, keys).check((double) multiplied, () -> "");
        }
    }

    private String items(Schema output, boolean ordersMatches) {
        return Lists.join(output.physicalColumns(), ", ", column -> item(column, ordersMatches));
    }

    private String item(Column column, boolean ordersMatches) {
        if (schema.order().isKnown() && column.equals(schema.order().lastTie())) {
            return ordersMatches ? column.as("r." + MATCH.sql()) : column.asNull();
        }
        Column source = added.get(column);
        if (source != null) {
            return column.as("r." + source.sql());
        }
        return merged(join, keys, column)
                .map(pair -> column.as("coalesce(" + pair.leftSql("l.", keys.times()) + ", "
                        + pair.rightSql("r.", keys.times()) + ")"))
                .orElse("l." + column.sql());
    }

    @Override
    public List<String> reads() {
        return List.of(other.name());
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Lineage right = matchesOtherTimes(input) ? tables.apply(other).retimed() : tables.apply(other);
        Set<Lineage.Mark> match = deciding().marks(input, right);
        Lineage lineage = join.how() == JoinStep.How.LEFT ? input : input.chosenBy(match);
        for (Map.Entry<Column, Column> column : added.entrySet()) {
            lineage = lineage.with(
                    column.getKey().name(),
                    Lineage.union(match, right.of(column.getValue().name())));
        }
        return join.on().isPresent() && deciding().tracesValues(input, right)
                ? withCondition(lineage, join.on().get())
                : lineage;
    }

    /** Whether the other table's time is compared with anything but an equal time of the rows, as in a range. */
    private boolean matchesOtherTimes(Lineage rows) {
        Predicate<Column> isTheirTime = column -> other.schema().roles().isTime(column.name());
        Predicate<String> isOwnTime =
                name -> schema.roles().time().isEmpty() || schema.roles().isTime(name) || rows.copiesTime(name);
        Map<Column, Column> equal = new HashMap<>();
        keys.pairs().forEach(pair -> equal.put(pair.left(), pair.right()));
        on.ifPresent(further -> equal.putAll(further.predicate().equalTimes()));
        return deciding().right().stream().anyMatch(isTheirTime)
                && equal.entrySet().stream()
                        .noneMatch(pair -> isOwnTime.test(pair.getKey().name()) && isTheirTime.test(pair.getValue()));
    }

    /** Where unmatched rows are kept, the other table's values are null unless {@code on} holds, as if a CASE chose them. */
    private Lineage withCondition(Lineage before, SourceText condition) {
        Set<Lineage.Mark> mark = Set.of(new Lineage.Condition(condition.value()));
        Lineage lineage = before;
        for (Column column : schema.columns()) {
            if (added.containsKey(column)
                    ? join.how().keepsUnmatchedLeft()
                    : join.how().keepsUnmatchedRight()) {
                lineage = lineage.with(column.name(), Lineage.union(before.of(column.name()), mark));
            }
        }
        return lineage;
    }
}
