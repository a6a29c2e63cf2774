package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinDistribution.Pair;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import java.util.List;
import java.util.function.Supplier;

/**
 * Plans a join of any kind that has {@code on}.
 *
 * @param keys those of {@code by}, and the predicate's equalities
 */
record PredicateJoin(JoinStep join, JoinCondition keys, JoinPredicate predicate) {
    /** Sorting a row costs about as much as trying this many pairs. */
    private static final double PAIRS_FOR_A_ROW = 64;

    static PredicateJoin of(JoinStep join, JoinCondition by, JoinPredicate predicate) {
        JoinCondition keys = new JoinCondition(Lists.concat(by.pairs(), predicate.equalities()), false, by.times());
        return new PredicateJoin(join, keys, predicate);
    }

    /** @param items the select items of the output, over {@code l} and {@code r} */
    PlannedTable plan(PlanningContext planning, PlannedTable left, PlannedTable right, Schema output, String items) {
        JoinStep.How how = join.how();
        JoinDistribution distribution = distribute(planning, left, right);
        List<Pair> pairs = distribution.pairs();
        List<Double> candidates = candidates(planning, pairs);
        List<PredicateJoinSql> methods = Lists.zip(pairs, candidates, this::method);
        List<Long> sizes = how.onlyFilters()
                ? Lists.map(pairs, pair -> pair.left().rows())
                : sizes(planning, pairs, candidates, methods, JoinPairLimit.of(join, planning, left, right));
        List<Part> parts = Lists.indexed(pairs.size(), i -> {
            Pair pair = pairs.get(i);
            Query rows =
                    methods.get(i).join(how, pair.left().query(), pair.right().query(), items);
            return new Part(rows, sizes.get(i), pair.left().origin());
        });
        return distribution.table(output, parts, keys.leftColumns());
    }

    private JoinDistribution distribute(PlanningContext planning, PlannedTable left, PlannedTable right) {
        JoinStep.How how = join.how();
        JoinDistribution.Side own = new JoinDistribution.Side(
                predicate.left().withOperands(left), keys.left(), how.keepsUnmatchedLeft() || how.onlyFilters());
        JoinDistribution.Side other = new JoinDistribution.Side(
                predicate.right().withOperands(right), keys.right(), how.keepsUnmatchedRight());
        return keys.pairs().isEmpty()
                ? JoinDistribution.withoutKeys(planning, own, other)
                : JoinDistribution.of(planning, own, other);
    }

    /** For each pair of parts, an upper bound on its pairs of rows that have equal keys. */
    private List<Double> candidates(PlanningContext planning, List<Pair> pairs) {
        boolean isUnused = join.how().onlyFilters() && predicate.inequalities().isEmpty();
        return keys.pairs().isEmpty() || isUnused
                ? Lists.map(pairs, Pair::product)
                : Lists.map(new JoinSizeCheck(join, keys).sizes(planning, pairs), size -> (double) size.rows());
    }

    private PredicateJoinSql method(Pair pair, double candidates) {
        boolean sorts = !predicate.inequalities().isEmpty() && candidates > PAIRS_FOR_A_ROW * (double) pair.rows();
        return new PredicateJoinSql(keys, predicate, sorts);
    }

    /** An upper bound on the rows that each pair gives. Refuses a join that is over the limit. */
    private List<Long> sizes(
            PlanningContext planning,
            List<Pair> pairs,
            List<Double> candidates,
            List<PredicateJoinSql> methods,
            JoinPairLimit limit) {
        long rows = pairs.stream().mapToLong(Pair::rows).sum();
        boolean areFew =
                candidates.stream().mapToDouble(count -> count).sum() <= (double) Math.min(rows, limit.limit());
        List<Long> matches = areFew
                ? Lists.map(candidates, Double::longValue)
                : limit.countMatches(planning, Lists.zip(pairs, methods, (pair, method) -> {
                    Query count = method.countMatches(
                            pair.left().query(), pair.right().query(), limit.enoughToRefuse());
                    return new RunSmallQuery(count, pair.rows());
                }));
        return Lists.zip(
                pairs,
                matches,
                (pair, matched) -> matched
                        + (join.how().keepsUnmatchedLeft() ? pair.left().rows() : 0)
                        + (join.how().keepsUnmatchedRight() ? pair.right().rows() : 0));
    }

    /** The same join for rows in memory, each of which is tried against the other table's rows that have its keys. */
    LiveRows live(LiveRows rows, Schema input, PlannedTable other, String items) {
        LiveRows left = rows.map(query -> predicate.left().withOperands(query, input));
        PlannedTable right = predicate.right().withOperands(other);
        PredicateJoinSql method = new PredicateJoinSql(keys, predicate, false);
        JoinPairLimit limit = new JoinPairLimit(join, join.limit());
        List<Column> count = List.of(new Column("matches", SqlType.BIGINT));
        return JoinIndex.join(
                left,
                right,
                right.schema().columns(),
                keys,
                candidates -> {
                    Supplier<Batch> matches = left.map(
                                    query -> method.countMatches(query, candidates, limit.enoughToRefuse()))
                            .prepare(count);
                    return (pairs, multiplied) -> {
                        if (pairs > limit.limit() && !join.how().onlyFilters()) {
                            limit.checkMatches(matches.get().vectors().get(0).getLong(0));
                        }
                    };
                },
                (own, candidates) -> method.join(join.how(), own, candidates, items));
    }
}
