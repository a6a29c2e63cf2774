package dev.millrace.internal.step.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.eval.FeaturePlan;
import dev.millrace.internal.step.features.eval.KeyedBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The dictionaries of one task, which turn keys, and values such as text, into the integers that kernels work on. */
final class DictionaryEncoder {
    /** A key's number, from 1. Query rows with a null key have 0, which no event has. */
    static final Column KEY = new Column("key_code", SqlType.INTEGER);

    private final FeaturePlan plan;
    private final Query keys;
    private final KeyedBatch.Keys codes;
    private final Map<Integer, Query> values = new HashMap<>();

    /** @param keyed rows with all the keys that matter; the events of any other are not loaded */
    DictionaryEncoder(TaskContext context, FeaturePlan plan, Query keyed, EventLoader events) {
        this.plan = plan;
        List<Column> columns = plan.keyColumns();
        String numbers = "SELECT *, row_number() OVER ()::INTEGER AS {} FROM (SELECT DISTINCT {} FROM ({}) WHERE {})";
        this.keys = context.materialise(
                Query.of(numbers, KEY.sql(), Column.list(columns), keyed, Column.noneNull(columns)));
        int keyCount =
                Math.toIntExact(context.rows(keys.select("count(*)")).get(0).integer(0) + 1);
        this.codes = KeyedBatch.Keys.of(keyCount, events.rawRows());
        String ranks =
                "SELECT v, row_number() OVER (ORDER BY v) AS code FROM (SELECT DISTINCT v FROM ({}) WHERE v IS NOT NULL)";
        for (int input : plan.codedInputs()) {
            values.put(input, context.materialise(Query.of(ranks, allValues(input, events))));
        }
    }

    private Query allValues(int input, EventLoader events) {
        List<Query> sources = new ArrayList<>(
                List.of(events.raw().select(plan.inputColumn(input).sql() + " AS v")));
        for (int fold = 0; fold < plan.folds().size(); fold++) {
            if (plan.folds().get(fold).input() == input
                    && !events.summaries().isEmpty()
                    && plan.folds().get(fold).resultEncoding().isCoded()) {
                String value = plan.stateColumns(fold).get(1).sql();
                events.summaries().forEach(summary -> sources.add(summary.select(value + " AS v")));
            }
        }
        return Query.unionAll(sources);
    }

    KeyedBatch.Keys codes() {
        return codes;
    }

    /** Each key that has a code, once. */
    Query keys() {
        return keys;
    }

    /** Words for a message that name a key; none if there are no keys. */
    String describe(TaskContext context, int code) {
        String values = Lists.join(plan.keyColumns(), ", ", column -> column.sql() + "::VARCHAR");
        Query key = keys.where(KEY.sql() + " = " + code).select("concat_ws(', ', " + values + ")");
        return plan.keys().isEmpty()
                ? ""
                : Lists.join(context.rows(key), "", row -> " for the key '" + row.text(0) + "'");
    }

    /** Starts a projection with the code of each row's key, and its time. Events whose key has no code are dropped. */
    DictionaryProjection keyed(Query rows, boolean areQueries) {
        DictionaryProjection projection = new DictionaryProjection(rows);
        if (plan.keys().isEmpty()) {
            projection.add(KEY, "1");
        } else {
            Map<String, String> equal = new LinkedHashMap<>();
            plan.keyColumns().forEach(key -> equal.put(key.sql(), key.sql()));
            String code = projection.lookUp(areQueries ? "LEFT" : "INNER", keys, equal, KEY.sql());
            projection.add(KEY, areQueries ? "coalesce(" + code + ", 0)" : code);
        }
        projection.keep(TimeExtent.TIME);
        return projection;
    }

    /** Adds the key columns, from a column of the source that has their code. */
    void addKeys(DictionaryProjection projection, Column code) {
        String first = projection.lookUp("INNER", keys, Map.of(code.sql(), KEY.sql()), "");
        plan.keyColumns().forEach(key -> projection.add(key, first + key.sql()));
    }

    /** Adds the states of every fold from the source. {@code recode} gives SQL for a column that has a dictionary. */
    void addStates(DictionaryProjection projection, BiFunction<Fold, Column, String> recode) {
        for (int number = 0; number < plan.folds().size(); number++) {
            Fold fold = plan.folds().get(number);
            for (Column stored : plan.stateColumns(number)) {
                boolean isWord = stored.type().equals(SqlType.BIGINT);
                projection.add(stored, isWord ? "s." + stored.sql() : recode.apply(fold, stored));
            }
        }
    }

    /** SQL for a column of the source as it goes to the kernels. */
    String encode(DictionaryProjection projection, int input, Column column) {
        Query dictionary = values.get(input);
        return dictionary == null
                ? plan.inputs().get(input).encode("s." + column.sql())
                : projection.lookUp("LEFT", dictionary, Map.of(column.sql(), "v"), "code");
    }

    /** SQL that decodes a column of the source that holds the results of a fold. */
    String decode(DictionaryProjection projection, Fold fold, Column column) {
        return !fold.resultEncoding().isCoded()
                ? fold.resultEncoding().decode("s." + column.sql())
                : projection.lookUp(
                        "LEFT", requireNonNull(values.get(fold.input())), Map.of(column.sql(), "code"), "v");
    }
}
