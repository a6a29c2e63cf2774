package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.GroupOrigin;
import java.util.List;
import java.util.Optional;

/** An aggregate that users call by name. To add one, implement this and list it in {@link AggregateRegistry}. */
interface AggregateFunction {
    /**
     * An example of each way to call it, such as {@code "quantile_cont(x, 0.9)"}. A letter stands for a value of each event,
     * and a last argument that is a literal for a constant. Calls are matched against these, and messages list them.
     */
    List<String> signatures();

    /** Checks the types of a call's arguments, and gives the kernels that compute it and the SQL that finishes it. */
    BoundAggregate bind(AggregateCall call);

    /** Whether it is a sum or a count. The privacy rules must know, since totals can be subtracted from each other. */
    default boolean isTotal() {
        return false;
    }

    /** Whether it counts different values although its call has no DISTINCT. Such totals of parts do not add up. */
    default boolean countsDistinctValues() {
        return false;
    }

    /** What {@code summarise} computes in place of DuckDB's function of this name, if that would differ from the kernel. */
    default Optional<Aggregation.Call> replacement(DuckDbAggregateCall call) {
        return Optional.empty();
    }

    /** How DuckDB can compute a call from partial results, as {@code summarise} does. Empty if it needs whole groups. */
    default Optional<Aggregation.Split> split(DuckDbAggregateCall call) {
        return Optional.empty();
    }

    /** One that DuckDB lacks or defines otherwise, so that {@code summarise} needs SQL for it. */
    interface WithOwnSql extends AggregateFunction {
        /**
         * SQL made of DuckDB's aggregates that gives what the kernels would.
         *
         * @param value SQL for the first argument, which is null for the rows that do not count
         * @param order of the rows, oldest first
         */
        String sqlOverGroup(AggregateCall call, String value, List<SortKey> order);

        /** The origins that its SQL over the rows reads. */
        default List<GroupOrigin> origins(AggregateCall call) {
            return List.of();
        }

        /**
         * The same from partial results. Empty if it needs whole groups.
         *
         * @param name the prefix of their columns
         */
        default Optional<Aggregation.Split> splitOverGroup(AggregateCall call, String name, List<SortKey> order) {
            return Optional.empty();
        }
    }
}
