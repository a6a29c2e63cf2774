package dev.millrace.internal.expr;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lets every timestamp be used like any other. DuckDB gives those with nanoseconds no arithmetic and few functions,
 * and cannot cast those with a zone to a time of day.
 *
 * <p>Comparing them, and adding an interval, keep every nanosecond. Other functions see the microsecond at or before.
 */
record TimestampRewriter(SqlParser parser, TimeSql times) {
    /** Adding an interval repeats the SQL of its instant, so a chain of them grows exponentially. */
    private static final int LONGEST_INSTANT = 10_000;

    /** @param typeOf the type of a part of the expression, if DuckDB accepts it */
    Expression adapt(Expression expression, SourceText source, Function<Expression, Optional<SqlType>> typeOf) {
        Function<Expression, SqlType> type = part -> typeOf.apply(part).orElse(SqlType.NULL);
        return expression.rewrite(node -> {
            List<SqlType> types = Lists.map(node.children(), type);
            if (node.kind().equals("CAST")) {
                return cast(node, type);
            }
            if (!types.contains(SqlType.INSTANT_NANOS)) {
                return node;
            }
            if (node.function().matches("[-+]") && types.contains(SqlType.INTERVAL)) {
                String instant = parser.print(node.children().get(types.indexOf(SqlType.INSTANT_NANOS)));
                if (instant.length() > LONGEST_INSTANT) {
                    throw source.mistake("this adds too many intervals, one after another, to a time with nanoseconds."
                            + " Add them up first, as in t + (a + b).");
                }
                String shifted = parser.print(withMicros(node, type));
                return parser.parse(
                        TimeSql.fromNanos("epoch_ns(" + shifted + ") + " + TimeSql.nanosPastMicro(instant)));
            }
            Expression withNanos = node.mapChildren(child -> type.apply(child).isTemporal()
                    ? parser.parse(times.convert(parser.print(child), type.apply(child), SqlType.INSTANT_NANOS))
                    : child);
            return typeOf.apply(withNanos).isPresent() ? withNanos : withMicros(node, type);
        });
    }

    private Expression cast(Expression cast, Function<Expression, SqlType> type) {
        SqlType from = type.apply(cast.children().get(0));
        SqlType to = type.apply(cast);
        if (to.name().equals("TIME") && (from.equals(SqlType.INSTANT) || from.equals(SqlType.INSTANT_NANOS))) {
            return withMicros(cast, type)
                    .mapChildren(instant -> parser.parse(SqlType.LOCAL_TIME.cast(parser.print(instant))));
        }
        return to.isTemporal() && !to.hasNanos() ? withMicros(cast, type) : cast;
    }

    private Expression withMicros(Expression node, Function<Expression, SqlType> type) {
        return node.mapChildren(child -> type.apply(child).equals(SqlType.INSTANT_NANOS)
                ? parser.parse(TimeSql.floorToMicros(parser.print(child)))
                : child);
    }
}
