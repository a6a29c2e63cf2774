package dev.millrace.internal.step.verbs;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Estimates from the keys alone how many rows a join will make, and refuses one that would explode. Only a key that
 * both sides repeat can make more rows than went in, so only the rows of such keys count towards the limit.
 */
record JoinSizeCheck(JoinStep join, JoinCondition keys) {
    static final long DEFAULT_LIMIT = 100_000_000;

    /** Counts in doubles cannot overflow, and are exact far beyond any join that could finish. */
    private static final Column COUNT = new Column(Sql.RESERVED + "count", SqlType.DOUBLE);

    /** An upper bound on the rows that each pair gives. */
    List<Long> sizes(PlanningContext planning, List<JoinDistribution.Pair> pairs) {
        Map<Query, Boolean> repeats = findRepeats(planning, pairs);
        List<JoinDistribution.Pair> repeating = Lists.filter(
                pairs, pair -> requireNonNull(repeats.get(smaller(pair).query())));
        Iterator<RunSmallQuery.Result> matches = planning.run(
                        "count the matches",
                        repeating,
                        pair -> new RunSmallQuery(
                                products(
                                                counts(pair.left().query(), keys.left()),
                                                counts(pair.right().query(), keys.right()))
                                        .select("coalesce(sum(" + COUNT.sql() + "), 0)"),
                                pair.left().rows() + pair.right().rows()))
                .iterator();
        List<Long> sizes = new ArrayList<>();
        for (JoinDistribution.Pair pair : pairs) {
            long left = join.how().keepsUnmatchedLeft() ? pair.left().rows() : 0;
            long right = join.how().keepsUnmatchedRight() ? pair.right().rows() : 0;
            sizes.add(
                    requireNonNull(repeats.get(smaller(pair).query()))
                            ? left
                                    + right
                                    + (long) Math.min(
                                            number(matches.next().rows().get(0)), 0x1p50)
                            : isRightSmaller(pair)
                                    ? pair.left().rows() + right
                                    : pair.right().rows() + left);
        }
        return sizes;
    }

    /** Whether a key is repeated in the smaller part of each pair, by its query. */
    private Map<Query, Boolean> findRepeats(PlanningContext planning, List<JoinDistribution.Pair> pairs) {
        Map<Query, RunSmallQuery> tasks = new LinkedHashMap<>();
        for (JoinDistribution.Pair pair : pairs) {
            Part part = smaller(pair);
            Query counts = counts(part.query(), isRightSmaller(pair) ? keys.right() : keys.left());
            tasks.putIfAbsent(part.query(), new RunSmallQuery(repeated(counts).select("count(*)"), part.rows()));
        }
        Iterator<RunSmallQuery.Result> found = planning.run(
                        "look for repeated keys", List.copyOf(tasks.values()), task -> task)
                .iterator();
        Map<Query, Boolean> repeats = new HashMap<>();
        tasks.keySet()
                .forEach(query -> repeats.put(query, found.next().rows().get(0).integer(0) > 0));
        return repeats;
    }

    /** Counts over the whole of both tables, as a key that is repeated may be alone in each part. */
    void check(PlanningContext planning, PlannedTable left, PlannedTable right) {
        boolean isRightSmaller = right.rows() <= left.rows();
        PlannedTable first =
                repeatedKeys(planning, isRightSmaller ? right : left, isRightSmaller ? keys.right() : keys.left());
        if (first.rows() == 0) {
            return;
        }
        PlannedTable second =
                repeatedKeys(planning, isRightSmaller ? left : right, isRightSmaller ? keys.left() : keys.right());
        List<String> names = Lists.map(names(), Column::sql);
        List<TextRow> worst = planning.queryEach(
                        "count the repeated matches",
                        JoinDistribution.pair(planning, second, names, first, names, this::products),
                        query -> Query.of(
                                "SELECT sum({}) OVER (), {}, {} FROM ({}) ORDER BY 2 DESC, 3 LIMIT 1",
                                COUNT.sql(),
                                COUNT.sql(),
                                describeKey(),
                                query))
                .sorted(Comparator.comparingDouble((TextRow row) -> -Double.parseDouble(row.text(1)))
                        .thenComparing(row -> row.text(2)))
                .toList();
        double rows = worst.stream().mapToDouble(JoinSizeCheck::number).sum();
        if (rows > (double) join.maxRows()) {
            throw MillraceException.failure(
                    join.with().place(),
                    String.format(
                            Locale.ROOT,
                            "the join with '%s' would make %,.0f rows from keys that both tables repeat, and the limit is %,d. The key %s alone makes %,.0f. Add a column to 'by', remove the repeats with 'distinct', or raise 'max_rows' in the join.",
                            join.with(),
                            rows,
                            join.maxRows(),
                            worst.get(0).text(2),
                            Double.parseDouble(worst.get(0).text(1))));
        }
    }

    private PlannedTable repeatedKeys(PlanningContext planning, PlannedTable rows, List<String> sql) {
        Schema schema = Schema.of(Lists.plus(names(), COUNT), RowOrder.BY_VALUE);
        PlannedTable totals = new Aggregation(names(), List.of(Aggregation.Call.of("sum", COUNT, COUNT)))
                .plan(planning, "count the keys", rows.map(schema, query -> counts(query, sql)));
        return Blocks.store(planning, "repeated keys", totals.map(schema, JoinSizeCheck::repeated));
    }

    /** Both sides' keys under the same names. */
    private List<Column> names() {
        return Lists.indexed(
                keys.pairs().size(),
                i -> new Column(Sql.RESERVED + "key_" + i, keys.pairs().get(i).type()));
    }

    private Query counts(Query rows, List<String> sql) {
        List<Column> names = names();
        return Query.of(
                "SELECT {}, {} FROM ({}) WHERE {} GROUP BY ALL",
                IntStream.range(0, sql.size())
                        .mapToObj(i -> names.get(i).as(sql.get(i)))
                        .collect(Collectors.joining(", ")),
                COUNT.as("count(*)::DOUBLE"),
                rows,
                sql.stream().map(key -> "(" + key + ") IS NOT NULL").collect(Collectors.joining(" AND ")));
    }

    private Query products(Query some, Query others) {
        return Query.of(
                "SELECT {}, {} FROM ({}) l JOIN ({}) r USING ({})",
                Column.list(names()),
                COUNT.as("l." + COUNT.sql() + " * r." + COUNT.sql()),
                some,
                others,
                Column.list(names()));
    }

    private String describeKey() {
        List<Column> names = names();
        return IntStream.range(0, names.size())
                .mapToObj(i -> ExpressionProbe.describeValue(
                        keys.pairs().get(i).left().name(), names.get(i).sql()))
                .collect(Collectors.joining(" || ', ' || "));
    }

    private static Query repeated(Query counts) {
        return counts.where(COUNT.sql() + " > 1");
    }

    private static double number(TextRow row) {
        return Double.parseDouble(row.text(0));
    }

    private static boolean isRightSmaller(JoinDistribution.Pair pair) {
        return pair.right().rows() <= pair.left().rows();
    }

    private static Part smaller(JoinDistribution.Pair pair) {
        return isRightSmaller(pair) ? pair.right() : pair.left();
    }
}
