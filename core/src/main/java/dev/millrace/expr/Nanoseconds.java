package dev.millrace.expr;

import dev.millrace.sql.SqlType;
import dev.millrace.sql.Times;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lets timestamps with nanoseconds be used like any other. DuckDB gives that type no arithmetic and few functions.
 *
 * <p>Comparing them, and adding an interval, keep every nanosecond. Other functions see the microsecond at or before.
 */
final class Nanoseconds {
    private final Parser parser;
    private final Times times;

    Nanoseconds(Parser parser, Times times) {
        this.parser = parser;
        this.times = times;
    }

    /** @param typeOf the type of a part of the expression, if DuckDB accepts it */
    Expression adapt(Expression expression, Function<Expression, Optional<SqlType>> typeOf) {
        Function<Expression, SqlType> type = part -> typeOf.apply(part).orElse(SqlType.NULL);
        return expression.rewrite(node -> {
            List<SqlType> types = node.children().stream().map(type).toList();
            if (!types.contains(SqlType.INSTANT_NANOS)) {
                return node;
            }
            if (node.function().matches("[-+]") && types.contains(SqlType.INTERVAL)) {
                String instant = parser.print(node.children().get(types.indexOf(SqlType.INSTANT_NANOS)));
                String shifted = parser.print(coarsened(node, type));
                return parser.parse(Times.fromNanos("epoch_ns(" + shifted + ") + " + Times.nanosPastMicro(instant)));
            }
            Expression refined = node.mapChildren(child -> type.apply(child).isTemporal()
                    ? parser.parse(times.convert(parser.print(child), type.apply(child), SqlType.INSTANT_NANOS))
                    : child);
            return typeOf.apply(refined).isPresent() ? refined : coarsened(node, type);
        });
    }

    private Expression coarsened(Expression node, Function<Expression, SqlType> type) {
        return node.mapChildren(child -> type.apply(child).equals(SqlType.INSTANT_NANOS)
                ? parser.parse(Times.floorToMicros(parser.print(child)))
                : child);
    }
}
