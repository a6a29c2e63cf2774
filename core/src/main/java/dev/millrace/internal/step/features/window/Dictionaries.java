package dev.millrace.internal.step.features.window;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The dictionaries of one task, which turn keys, and values such as text, into the integers that kernels work on. */
final class Dictionaries {
    /** A key's number, from 1. Rows that ask with a null key have 0, which no event has. */
    static final Column KEY = new Column("key_code", SqlType.INTEGER);

    /** The events that a bucket aims for. Its arrays then fit in a core's second-level cache. */
    private static final int BUCKET_ROWS = 1 << 15;

    /** With more buckets, dealing the rows out would itself miss the cache. */
    private static final int MAX_BUCKETS = 256;

    private final FeaturePlan program;
    private final Query keys;
    private final int keyCount;
    private final int bucketBits;
    private final Map<Integer, Query> values = new HashMap<>();

    /** @param keyed rows with all the keys that matter; the events of any other are not pulled */
    Dictionaries(TaskContext context, FeaturePlan program, Query keyed, EventSource events) {
        this.program = program;
        String keyColumns = Column.list(program.keyColumns());
        this.keys = context.keep(Query.of(
                "SELECT *, row_number() OVER ()::INTEGER AS {} FROM (SELECT DISTINCT {} FROM ({}) WHERE {})",
                KEY.sql(),
                keyColumns,
                keyed,
                program.hasKey()));
        this.keyCount =
                Math.toIntExact(context.rows(keys.select("count(*)")).get(0).integer(0) + 1);
        this.bucketBits = Long.numberOfTrailingZeros(Long.highestOneBit(
                Math.max(1, Math.min(Math.min(MAX_BUCKETS, keyCount - 1), events.rawRows() / BUCKET_ROWS))));
        for (int input = 0; input < program.inputs().size(); input++) {
            if (program.needsValues(input) && program.inputs().get(input).isCoded()) {
                values.put(
                        input,
                        context.keep(Query.of(
                                "SELECT v, row_number() OVER (ORDER BY v) AS code FROM (SELECT DISTINCT v FROM ({}) WHERE v IS NOT NULL)",
                                allValues(input, events))));
            }
        }
    }

    private Query allValues(int input, EventSource events) {
        List<Query> sources = new ArrayList<>(
                List.of(events.raw().select(program.inputColumn(input).sql() + " AS v")));
        for (int fold = 0; fold < program.folds().size(); fold++) {
            if (program.folds().get(fold).input() == input
                    && !events.summaries().isEmpty()
                    && program.folds().get(fold).resultEncoding().isCoded()) {
                String value = SummaryColumns.state(program, fold).get(1).sql();
                events.summaries().forEach(summary -> sources.add(summary.select(value + " AS v")));
            }
        }
        return Query.unionAll(sources);
    }

    /** One more than the greatest code of a key. */
    int keyCount() {
        return keyCount;
    }

    /** How many low bits of a key's code pick its bucket. */
    int bucketBits() {
        return bucketBits;
    }

    /** Each key that has a code, once. */
    Query keys() {
        return keys;
    }

    /** Words for a message that name one of a bucket's keys; none if there are no keys. */
    String describe(TaskContext context, int bucket, int key) {
        String values = program.keyColumns().stream()
                .map(column -> column.sql() + "::VARCHAR")
                .collect(joining(", ", "concat_ws(', ', ", ")"));
        return program.keys().isEmpty()
                ? ""
                : context
                        .rows(keys.where(KEY.sql() + " = " + (key << bucketBits | bucket))
                                .select(values))
                        .stream()
                        .map(row -> " for the key '" + row.text(0) + "'")
                        .collect(joining());
    }

    /** Starts a projection with the code of each row's key, and its time. Only rows that ask are kept if they have no code. */
    DictionaryProjection keyed(Query rows, boolean asking) {
        DictionaryProjection projection = new DictionaryProjection(rows);
        if (program.keys().isEmpty()) {
            projection.add(KEY, "1");
        } else {
            Map<String, String> equal = new LinkedHashMap<>();
            program.keyColumns().forEach(key -> equal.put(key.sql(), key.sql()));
            String code = projection.lookUp(asking ? "LEFT" : "INNER", keys, equal, KEY.sql());
            projection.add(KEY, asking ? "coalesce(" + code + ", 0)" : code);
        }
        projection.add(TimeExtent.TIME, "s." + TimeExtent.TIME.sql());
        return projection;
    }

    /** Adds the key columns, from a column of the source that has their code. */
    void addKeys(DictionaryProjection projection, Column code) {
        String first = projection.lookUp("INNER", keys, Map.of(code.sql(), KEY.sql()), "");
        program.keyColumns().forEach(key -> projection.add(key, first + key.sql()));
    }

    /** SQL for a column of the source as it goes to the kernels. */
    String encode(DictionaryProjection projection, int input, Column column) {
        Query dictionary = values.get(input);
        return dictionary == null
                ? program.inputs().get(input).encode("s." + column.sql())
                : projection.lookUp("LEFT", dictionary, Map.of(column.sql(), "v"), "code");
    }

    /** SQL that decodes a column of the source that holds the results of a fold. */
    String decode(DictionaryProjection projection, Fold fold, Column column) {
        return !fold.resultEncoding().isCoded()
                ? fold.resultEncoding().decode("s." + column.sql())
                : projection.lookUp("LEFT", requireNonNull(values.get(fold.input())), Map.of(column.sql(), "code"), "v");
    }
}
