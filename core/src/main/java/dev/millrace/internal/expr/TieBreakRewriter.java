package dev.millrace.internal.expr;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.millrace.internal.base.collect.Lists;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes order-sensitive aggregates and window functions deterministic, by breaking their ties with the table's order. */
public final class TieBreakRewriter {
    private static final Pattern ANY_ORDER =
            Pattern.compile("count(_star|_?if)?|sum(kahan|_no_overflow)?|kahan_sum|f(sum|avg)"
                    + "|avg|mean|min|max|product|bool_.*|bit_.*|bitstring_agg|stddev.*|var.*|covar_.*|corr|regr_.*|sem|skewness"
                    + "|kurtosis.*|median|mad|quantile.*|entropy|histogram.*|approx_count_distinct");
    private static final Set<String> RANKS =
            Set.of("rank", "dense_rank", "rank_dense", "percent_rank", "cume_dist", "fill");
    private static final Set<String> POSITIONS = Set.of("row_number", "ntile", "lead", "lag");

    private TieBreakRewriter() {}

    /** An aggregate that takes its rows in its own order, then in {@code order}. */
    public static Expression inAggregate(Expression call, List<SortKey> order) {
        if (ANY_ORDER.matcher(call.function()).matches()) {
            return call;
        }
        Expression copy = new Expression(call.json.deepCopy());
        append(copy.json.getAsJsonObject("order_bys"), "orders", argumentOrder(call, order));
        return copy;
    }

    /** A window function that keeps within {@code groups}, and breaks the ties of its own order by {@code order}. */
    public static Expression inWindow(Expression call, List<String> groups, List<SortKey> order) {
        JsonObject window = call.json.deepCopy();
        append(window, "partitions", Lists.map(groups, group -> Expression.column(group).json));
        if (RANKS.contains(call.function())) {
            return new Expression(window);
        }
        List<JsonObject> tieBreak = Lists.map(order, SortKey::json);
        boolean byPosition = POSITIONS.contains(call.function())
                || call.property("start").endsWith("_ROWS")
                || call.property("end").endsWith("_ROWS");
        boolean ownOrder = !Expression.objects(window, "arg_orders").isEmpty();
        // In a frame by value, tied rows enter together, so there the order within the frame is set instead.
        if (ownOrder || (!byPosition && !ANY_ORDER.matcher(call.function()).matches())) {
            if (!ownOrder && !call.isDistinct()) {
                append(window, "arg_orders", Expression.objects(window, "orders"));
            }
            append(window, "arg_orders", argumentOrder(call, order));
        }
        if (byPosition) {
            append(window, "orders", tieBreak);
        }
        return new Expression(window);
    }

    /** Distinct values have no row of their own, so they go by their value. */
    private static List<JsonObject> argumentOrder(Expression call, List<SortKey> order) {
        if (!call.isDistinct()) {
            return Lists.map(order, SortKey::json);
        }
        return call.arguments().isEmpty()
                ? List.of()
                : List.of(SortKey.json(call.arguments().get(0), false));
    }

    private static void append(JsonObject owner, String key, List<JsonObject> items) {
        JsonArray array = new JsonArray();
        Lists.concat(Expression.objects(owner, key), items).forEach(array::add);
        owner.add(key, array);
    }
}
