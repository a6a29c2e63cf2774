package dev.millrace.internal.step.features;

import dev.millrace.internal.aggregate.AggregateExpressionBinder;
import dev.millrace.internal.aggregate.AggregateInput;
import dev.millrace.internal.aggregate.BoundAggregate;
import dev.millrace.internal.aggregate.EventCategory;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Binds the feature of one category of an {@code each}. It means what a further {@code where} would. Where they can, all the
 * categories read the same values, beside one number that says which category an event is in.
 */
record CategoryBinder(BindingScope scope, FeatureSpec spec, SourceText from) {
    /** The {@link #literals} of each list of values, which all its features need and which take a query each. */
    private record KnownLiterals(Map<Map.Entry<FeatureAxis, Column>, List<String>> byList) {}

    /** The aggregates over the events of any category, whose text lists every category and is the same for all. */
    private record KnownAggregates(Map<List<Object>, List<BoundAggregate>> byDefinition) {}

    BoundFeature bind() {
        // This finds the mistakes in the user's own text, so that no message quotes the conditions that are made here.
        BoundFeature.Windowed whole = bindWhere(spec.where());
        FeatureSource events = scope.shared(FeatureCatalogue.class).events(from);
        List<String> conditions = new ArrayList<>();
        List<String> digits = new ArrayList<>();
        int number = 0;
        int stride = 1;
        for (int i = 0; i < spec.each().axes().size(); i++) {
            FeatureAxis axis = spec.each().axes().get(i);
            SourceText name = axis.column().orElseThrow();
            Column column = scope.expressions()
                    .resolve(Expression.column(name.value()), name, events.columns())
                    .get(0);
            List<String> values = scope.shared(KnownLiterals.class, () -> new KnownLiterals(new HashMap<>()))
                    .byList()
                    .computeIfAbsent(Map.entry(axis, column), unused -> literals(axis, column));
            int chosen = axis.labels().indexOf(spec.each().chosen().get(i));
            conditions.add(column.sql() + " = " + values.get(chosen));
            // Unlike a CASE, this is computed once for each entry of a Parquet dictionary.
            String place = "list_position([" + String.join(", ", values) + "], " + column.sql() + ")";
            digits.add(stride == 1 ? place : place + " * " + stride);
            number += (chosen + 1) * stride;
            stride *= values.size();
        }
        BoundFeature.Windowed own = bindWhere(restricted(String.join(" AND ", conditions)));
        if (stride == 1 || countsNeighbours()) {
            return own;
        }
        String numbers = "coalesce(" + String.join(" + ", digits) + ", 0)";
        List<BoundAggregate> shared = events instanceof EventTable && cannotFail()
                ? List.copyOf(whole.aggregates().values())
                : ofAnyCategory(numbers);
        EventCategory category = new EventCategory(new AggregateInput(numbers, SqlType.BIGINT), number);
        Map<Column, BoundAggregate> aggregates = new LinkedHashMap<>();
        for (Column column : own.aggregates().keySet()) {
            aggregates.put(column, shared.get(aggregates.size()).within(category));
        }
        return own.withAggregates(aggregates);
    }

    private List<BoundAggregate> ofAnyCategory(String numbers) {
        return scope.shared(KnownAggregates.class, () -> new KnownAggregates(new HashMap<>()))
                .byDefinition()
                .computeIfAbsent(
                        List.of(from, spec.value(), spec.where(), spec.windows(), numbers),
                        unused -> List.copyOf(bindWhere(restricted(numbers + " > 0"))
                                .aggregates()
                                .values()));
    }

    private BoundFeature.Windowed bindWhere(Optional<SourceText> condition) {
        return (BoundFeature.Windowed) new WindowedFeatureBinder(scope, spec.filtered(condition)).feature(from);
    }

    /** The user's {@code where}, which is computed only for the events that meet a condition. */
    private Optional<SourceText> restricted(String condition) {
        ExpressionBinder expressions = scope.expressions();
        return Optional.of(spec.where()
                .map(where -> where.with(
                        "CASE WHEN " + condition + " THEN " + expressions.sql(expressions.parse(where)) + " END"))
                .orElse(spec.name().with(condition)));
    }

    /** Whether the result depends on which events are next to each other, which differs from one category to another. */
    private boolean countsNeighbours() {
        return spec.windows().stream().anyMatch(WindowLiteral.Events.class::isInstance)
                || Stream.concat(Stream.of(spec.value()), spec.where().stream())
                        .flatMap(text -> scope.expressions().parse(text).nodes())
                        .anyMatch(Expression::isPrevious);
    }

    /** Whether nothing is computed for an event, so that those of no category need not be kept from it. */
    private boolean cannotFail() {
        List<Expression> calls = scope.expressions()
                .parse(spec.value())
                .nodes()
                .filter(node -> AggregateExpressionBinder.isAggregate(node, scope))
                .toList();
        return spec.where().isEmpty()
                && !calls.isEmpty()
                && calls.stream()
                        .flatMap(call -> Stream.concat(call.arguments().stream(), call.filter().stream()))
                        .allMatch(part ->
                                part.bareColumn().isPresent() || part.kind().equals("CONSTANT"));
    }

    /** SQL for each listed value, in the type of the column. No two are equal. */
    private List<String> literals(FeatureAxis axis, Column column) {
        SourceText name = axis.column().orElseThrow();
        SqlType type = column.type();
        if (type.equals(SqlType.NULL)) {
            return Lists.map(axis.labels(), value -> Sql.text(value.value()));
        }
        if (!type.isText() && !type.isNumber() && !type.equals(SqlType.BOOLEAN) && !type.equals(SqlType.DATE)) {
            throw name.mistake("'each' takes text, numbers, booleans or dates, but " + column.described()
                    + ". Make such a column with 'mutate'.");
        }
        Map<String, SourceText> seen = new HashMap<>();
        return scope.mistakes().requireEach(axis.labels(), value -> {
            String canonical = canonical(value, column);
            SourceText same = seen.putIfAbsent(canonical, value);
            if (same != null) {
                throw value.mistake("'" + value + "' and '" + same + "' are the same " + name + ". Remove one.");
            }
            return type.cast(Sql.text(canonical));
        });
    }

    private String canonical(SourceText value, Column column) {
        return scope.expressions()
                .canonical(value, column.type())
                .orElseThrow(() -> value.mistake("no event can have the value '" + value + "', as " + column.described()
                        + ". Correct the value, or declare the column's type under 'types'."));
    }
}
