package dev.millrace.internal.step.verbs;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinDistribution.Pair;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Estimates from the keys alone how many rows a join will make, and refuses one that would explode. Only a key that
 * both sides repeat can make more rows than went in, so only the rows of such keys count towards the limit.
 */
record JoinSizeCheck(JoinStep join, JoinCondition keys) {
    /** Counts in doubles cannot overflow, and are exact far beyond any join that could finish. */
    private static final Column COUNT = new Column(Sql.RESERVED + "count", SqlType.DOUBLE);

    /**
     * @param rows an upper bound on the rows that a pair gives
     * @param isRightUnique whether its right part is known to repeat no key
     */
    record Size(long rows, boolean isRightUnique) {}

    List<Size> sizes(PlanningContext planning, List<Pair> pairs) {
        Set<Query> repeating = findRepeats(planning, pairs);
        Predicate<Pair> hasRepeats = pair -> repeating.contains(smaller(pair).query());
        Iterator<RunSmallQuery.Result> matches = planning.run(
                        "count the matches", Lists.filter(pairs, hasRepeats), this::countMatches)
                .iterator();
        List<Size> sizes = new ArrayList<>();
        for (Pair pair : pairs) {
            long left = join.how().keepsUnmatchedLeft() ? pair.left().rows() : 0;
            long right = join.how().keepsUnmatchedRight() ? pair.right().rows() : 0;
            if (hasRepeats.test(pair)) {
                sizes.add(new Size(
                        left + right + (long) Math.min(number(matches.next().row()), 0x1p50), false));
            } else {
                sizes.add(
                        isRightSmaller(pair)
                                ? new Size(pair.left().rows() + right, true)
                                : new Size(pair.right().rows() + left, false));
            }
        }
        return sizes;
    }

    private RunSmallQuery countMatches(Pair pair) {
        Query products = products(
                counts(pair.left().query(), keys.left()), counts(pair.right().query(), keys.right()));
        return new RunSmallQuery(products.select("coalesce(sum(" + COUNT.sql() + "), 0)"), pair.rows());
    }

    /** The queries of the smaller part of each pair, if a key is repeated in it. */
    private Set<Query> findRepeats(PlanningContext planning, List<Pair> pairs) {
        Map<Query, RunSmallQuery> tasks = new LinkedHashMap<>();
        for (Pair pair : pairs) {
            Part part = smaller(pair);
            Query counts = counts(part.query(), isRightSmaller(pair) ? keys.right() : keys.left());
            tasks.putIfAbsent(part.query(), new RunSmallQuery(repeated(counts).select("count(*)"), part.rows()));
        }
        List<Query> queries = List.copyOf(tasks.keySet());
        List<RunSmallQuery.Result> found =
                planning.run("look for repeated keys", List.copyOf(tasks.values()), task -> task);
        return Set.copyOf(
                Lists.indexedWhere(found.size(), i -> found.get(i).row().integer(0) > 0, queries::get));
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
        List<Part> matches = JoinDistribution.pair(planning, second, names, first, names, this::products);
        String template = "SELECT sum({}) OVER (), {}, {} FROM ({}) ORDER BY 2 DESC, 3 LIMIT 1";
        UnaryOperator<Query> largest = query -> Query.of(template, COUNT.sql(), COUNT.sql(), describeKey(), query);
        List<TextRow> worst = planning.queryEach("count the repeated matches", matches, largest)
                .sorted(Comparator.comparingDouble((TextRow row) -> -Double.parseDouble(row.text(1)))
                        .thenComparing(row -> row.text(2)))
                .toList();
        check(
                worst.stream().mapToDouble(JoinSizeCheck::number).sum(),
                () -> String.format(
                        Locale.ROOT,
                        " The key %s alone makes %,.0f.",
                        worst.get(0).text(2),
                        Double.parseDouble(worst.get(0).text(1))));
    }

    /** Refuses too many rows from keys that both sides repeat. The detail, if there is any, is a space and a sentence. */
    void check(double rows, Supplier<String> detail) {
        if (rows > (double) join.limit()) {
            throw MillraceException.failure(
                    join.with().place(),
                    String.format(
                            Locale.ROOT,
                            "the join with '%s' would make %,.0f rows from keys that both tables repeat, and the limit is %,d.%s Add a column to 'by', remove the repeats with 'distinct', or raise 'max_rows' in the join.",
                            join.with(),
                            rows,
                            join.limit(),
                            detail.get()));
        }
    }

    private PlannedTable repeatedKeys(PlanningContext planning, PlannedTable rows, List<String> sql) {
        Schema schema = Schema.of(Lists.plus(names(), COUNT));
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
        List<String> items = Lists.plus(Lists.zip(names(), sql, Column::as), COUNT.as("count(*)::DOUBLE"));
        String hasKey = Lists.join(sql, " AND ", key -> "(" + key + ") IS NOT NULL");
        return Query.of("{} WHERE {} GROUP BY ALL", rows.select(items), hasKey);
    }

    private Query products(Query some, Query others) {
        String names = Column.list(names());
        String product = COUNT.as("l." + COUNT.sql() + " * r." + COUNT.sql());
        return Query.of("SELECT {}, {} FROM ({}) l JOIN ({}) r USING ({})", names, product, some, others, names);
    }

    private String describeKey() {
        List<String> values = Lists.zip(
                keys.leftColumns(), names(), (left, name) -> ExpressionProbe.describeValue(left.name(), name.sql()));
        return String.join(" || ', ' || ", values);
    }

    private static Query repeated(Query counts) {
        return counts.where(COUNT.sql() + " > 1");
    }

    private static double number(TextRow row) {
        return Double.parseDouble(row.text(0));
    }

    private static boolean isRightSmaller(Pair pair) {
        return pair.right().rows() <= pair.left().rows();
    }

    private static Part smaller(Pair pair) {
        return isRightSmaller(pair) ? pair.right() : pair.left();
    }
}
