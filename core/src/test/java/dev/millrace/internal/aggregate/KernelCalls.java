package dev.millrace.internal.aggregate;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Optional;

/** The kernel calls of built-in aggregates over one column of integers, for tests that have no pipeline to bind them in. */
public final class KernelCalls {
    public static final KernelCall COUNT = first(new CountFunction(), "count");
    public static final KernelCall MAX = first(new MinMaxFunction(), "max");
    public static final KernelCall LAST = first(new FirstLastFunction(), "last");
    public static final KernelCall DISTINCT = first(new DistinctCountFunction(), "count");

    private KernelCalls() {}

    private static KernelCall first(AggregateFunction function, String name) {
        SourceText source = new SourceText("x", new SourceLocation("", 0, 0));
        TypedExpression x = new TypedExpression(source, "x", SqlType.BIGINT, List.of(), List.of());
        return function.bind(new AggregateCall(
                        name, List.of(x), type -> Optional.empty(), List.of(), false, Optional.empty()))
                .calls()
                .get(0);
    }
}
