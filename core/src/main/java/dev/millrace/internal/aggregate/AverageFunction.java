package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The mean, as a sum divided by a count. */
final class AverageFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("avg(x)", "mean(x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        KernelCall sum = SumFunction.sum(call);
        Function<List<String>, String> divide = sql -> sql.get(0) + "::DOUBLE / nullif(" + sql.get(1) + ", 0)";
        return call.result(SqlType.DOUBLE, divide, sum, sum.count());
    }

    /** DuckDB also averages times and intervals, which are not split. */
    @Override
    public Optional<Aggregation.Split> split(DuckDbAggregateCall call) {
        if (!call.whole().type().equals(SqlType.DOUBLE)) {
            return Optional.empty();
        }
        TypedExpression sum = call.bindAs().apply("sum");
        Column total = new Column(call.name() + "_sum", sum.type());
        Column count = new Column(call.name() + "_count", SqlType.BIGINT);
        Map<Column, String> partials = new LinkedHashMap<>();
        partials.put(total, sum.sql());
        partials.put(count, call.bindAs().apply("count").sql());
        return Optional.of(
                new Aggregation.Split(partials, "sum(" + total.sql() + ")::DOUBLE / sum(" + count.sql() + ")::DOUBLE"));
    }
}
