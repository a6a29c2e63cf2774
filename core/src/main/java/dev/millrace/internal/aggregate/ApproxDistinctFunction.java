package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.VariableAggregate;
import dev.millrace.kernels.sketch.DistinctSketch;
import dev.millrace.kernels.sketch.SketchWindows;
import java.util.List;
import java.util.Optional;

/** Estimates the number of different values with a {@link DistinctSketch}. {@code summarise} counts them exactly. */
final class ApproxDistinctFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("approx_count_distinct(x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        AggregateInput hashes = new AggregateInput(hash(call.value(0)), SqlType.BIGINT);
        return call.result(SqlType.BIGINT, results -> results.get(0), call.apply(new Kernel(), hashes));
    }

    @Override
    public boolean isTotal() {
        return true;
    }

    @Override
    public boolean countsDistinctValues() {
        return true;
    }

    /**
     * DuckDB hashes any type, gives equal values one hash, and spares text a dictionary. Its hashes may change with its version,
     * but so do the keys of cached sketches. 63 bits are never negative.
     *
     * <p>The hashes of a value's parts can cancel, so that the 128-bit -1 and 0 collide, as do [0] and [0, 0]. Such a value is
     * hashed as the bytes that it sorts by.
     */
    private static String hash(AggregateInput value) {
        boolean hasParts = value.encoding().isCoded() && !value.type().isText();
        // 24 hours equal a day, but sort by other bytes.
        String normal =
                value.type().equals(SqlType.INTERVAL) ? "normalized_interval(" + value.sql() + ")" : value.sql();
        String whole = hasParts ? SortKey.bytes(normal, false, List.of()) : normal;
        return "CASE WHEN (" + value.sql() + ") IS NOT NULL THEN (hash(" + whole + ") >> 1)::BIGINT END";
    }

    /** DuckDB's own estimate is often off by 10%. Its exact count spills to disk, and is faster than a sketch built in SQL. */
    @Override
    public Optional<Aggregation.Call> replacement(DuckDbAggregateCall call) {
        String exact = "count(DISTINCT " + call.argument().apply(0).sql() + ")";
        return Optional.of(call.computedAs(SqlType.BIGINT, exact, Optional.empty()));
    }

    private record Kernel() implements AggregateKernel.Variable {
        @Override
        public VariableAggregate create() {
            return new SketchWindows(DistinctSketch::new);
        }

        @Override
        public KernelEncoding resultEncoding(KernelEncoding input) {
            return KernelEncoding.COUNT;
        }
    }
}
