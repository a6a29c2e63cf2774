package dev.millrace.internal.step.features;

import dev.millrace.internal.aggregate.AggregateExpressionBinder;
import dev.millrace.internal.aggregate.AggregateInput;
import dev.millrace.internal.aggregate.BoundAggregate;
import dev.millrace.internal.aggregate.KernelCall;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.eval.BarrierKernel;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The barriers of a label, as expressions over its rows.
 *
 * @param feature the one whose series is compared with them
 * @param levels the upper and the lower barrier; one that is not given is null
 * @param type in which they are compared: a double if any of the three is a float, and otherwise an exact type
 */
record Barriers(Column feature, List<TypedExpression> levels, SqlType type) {
    static Barriers bind(LabelStep.OfBarrier label, BoundFeature feature, BindingScope scope, Schema rows) {
        checkIsNumber(label.feature(), feature.value().type());
        List<TypedExpression> levels = scope.mistakes()
                .requireEach(
                        List.of(label.up(), label.down()),
                        side -> side.map(text -> level(text, scope, rows))
                                .orElse(TypedExpression.unknown(label.feature())));
        SqlType type = SqlType.BIGINT;
        for (TypedExpression number : Lists.plus(levels, feature.value())) {
            type = SqlType.common(type, number.type()).orElseThrow();
        }
        boolean isWideInteger = type.isInteger() && !type.fitsBigint();
        return new Barriers(feature.column(), levels, isWideInteger ? SqlType.decimal(38, 0) : type);
    }

    private static TypedExpression level(SourceText text, BindingScope scope, Schema rows) {
        Expression parsed = scope.expressions().parse(text);
        if (AggregateExpressionBinder.hasAggregate(parsed, scope)) {
            throw text.mistake("a barrier is an expression over one row, so it takes no aggregate or window function."
                    + " Make that a feature, and add it with 'features' before this step.");
        }
        for (String name : parsed.columns()) {
            if (!rows.has(name) && scope.shared(FeatureCatalogue.class).has(name)) {
                throw text.mistake("unknown column '" + name + "': a barrier reads the row's columns. Add 'features: ["
                        + name + "]' before this step.");
            }
        }
        TypedExpression level = scope.expressions().bind(parsed, text, rows.columns());
        checkIsNumber(text, level.type());
        return level;
    }

    private static void checkIsNumber(SourceText text, SqlType type) {
        if (!type.isNumber() && !type.equals(SqlType.NULL)) {
            throw text.mistake("a barrier label compares numbers, but '" + text + "' is " + type
                    + ". Declare its type under 'types', or cast it.");
        }
    }

    /** The columns of the rows that the barriers read. */
    List<Column> reads() {
        return Lists.flatMap(levels, TypedExpression::reads);
    }

    /** SQL for the upper and the lower barrier of a row, in the common type. */
    List<String> sql() {
        return Lists.map(levels, level -> comparable(level.sql(), level.type()));
    }

    /** NaN is neither above nor below anything here, so it becomes null. */
    private String comparable(String sql, SqlType given) {
        // As in SQL, an exact number beside a FLOAT is rounded to one, so that a FLOAT of 0.1 is at most 0.1.
        boolean isRounded = feature.type().isReal() && !given.isReal();
        String number = type.cast(isRounded ? feature.type().cast(sql) : sql);
        return given.isReal() ? "nullif(" + number + ", 'NaN'::DOUBLE)" : number;
    }

    /**
     * The label.
     *
     * @param greatest the {@code max} of the feature's series over the label's span, which reads the same values
     */
    BoundFeature firstTouch(BoundFeature.Windowed greatest) {
        Map.Entry<Column, BoundAggregate> max =
                greatest.aggregates().entrySet().iterator().next();
        KernelCall read = max.getValue().calls().get(0);
        String sql = comparable(read.inputs().get(0).sql(), feature.type());
        AggregateInput value = new AggregateInput(sql, type, /* summed= */ type.isDecimal());
        BoundAggregate touch = new BoundAggregate(
                List.of(new KernelCall(
                        value, List.of(value), read.lastOfInstant(), new BarrierKernel(value.encoding()))),
                SqlType.INTEGER,
                results -> "nullif(" + results.get(0) + ", " + BarrierKernel.NO_BARRIERS + ")",
                max.getValue().expressions());
        Column result = new Column(max.getKey().name(), touch.type());
        return new BoundFeature.Windowed(
                greatest.name(),
                new TypedExpression(greatest.value().source(), result.sql(), result.type(), List.of(result), List.of()),
                greatest.timing(),
                Optional.empty(),
                Map.of(result, touch),
                /* isOneAggregate= */ true,
                greatest.events(),
                greatest.keys(),
                greatest.where(),
                greatest.previous(),
                ((FeatureWindow.Forward) greatest.reach()).withBarriers(this),
                greatest.inclusive(),
                greatest.expressions());
    }
}
