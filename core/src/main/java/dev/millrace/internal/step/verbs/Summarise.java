package dev.millrace.internal.step.verbs;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.DuckDbAggregateCall;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.ColumnPattern;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Makes one row for each group. Outside aggregates, an expression sees the group's columns and the summaries before it. */
public record Summarise(List<Assignment> assignments) implements Step {
    public static Summarise read(YamlNode node) {
        return new Summarise(Assignment.readAll(node));
    }

    @Override
    public boolean aggregatesColumns() {
        return true;
    }

    /** {@code across} takes columns of the input, or where none matches, the summaries before it. */
    @Override
    public Step expanded(BindingScope scope, Schema input) {
        List<String> columns = Column.names(input.columns());
        return new Summarise(Across.expandAll(
                assignments,
                scope,
                input,
                (pattern, assigned) ->
                        ColumnPattern.matches(pattern, columns).isEmpty() ? Lists.concat(columns, assigned) : columns));
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        StepSequence sequence = new StepSequence(input);
        Map<String, Aggregation.Call> calls = new LinkedHashMap<>();
        Map<Assignment, Expression> outer = new HashMap<>();
        Map<Assignment, ExpressionInputs> aggregated = new HashMap<>();
        for (Assignment assignment : assignments) {
            scope.mistakes().check(() -> {
                Expression parsed = scope.expressions().parse(assignment.expression());
                outer.put(assignment, withoutAggregates(scope, sequence, parsed, assignment.expression(), calls));
                aggregated.put(assignment, inAggregates(parsed, scope, input));
            });
        }
        Aggregation aggregation = new Aggregation(input.groupColumns(), List.copyOf(calls.values()));
        Schema summarised = sequence.schema().summarisedAs(aggregation.columns());
        sequence.add(new Aggregate(summarised, aggregation));
        sequence.add(RowOrder.byCopiesOf(input.groupColumns()).of(summarised));
        finishAll(scope, sequence, outer, input);
        if (calls.isEmpty()
                && outer.size() == assignments.size()
                && input.groups().isEmpty()) {
            SourceText first = assignments.get(0).expression();
            scope.mistakes().add(first.place(), "'summarise' needs an aggregate, such as sum(x) or count(*).");
        }
        sequence.dropTemporaryColumns();
        boolean endsAtLatest = aggregated.keySet().stream().anyMatch(one -> isLatestTime(one, scope, input));
        return new StepWithLineage(sequence, before -> {
            Lineage lineage = before.chosenBy(before.of(input.groups())).afterSummary();
            for (List<Assignment> run : Assignment.simultaneous(assignments)) {
                Lineage seen = lineage;
                for (Assignment one : Lists.filter(run, aggregated::containsKey)) {
                    ExpressionInputs inside = requireNonNull(aggregated.get(one));
                    ExpressionInputs outside = ExpressionInputs.of(requireNonNull(outer.get(one)), scope, input);
                    Set<Lineage.Mark> read = endsAtLatest ? inside.marksInPlace(before) : inside.marks(before);
                    lineage = lineage.with(one.name().value(), Lineage.union(read, outside.marks(seen)));
                }
            }
            return lineage;
        });
    }

    /** Whether it gives a group the time of its latest row, from which no label of the group looks further than its lookahead. */
    private static boolean isLatestTime(Assignment summary, BindingScope scope, Schema input) {
        Expression value = scope.expressions().parse(summary.expression());
        return input.roles().isTime(summary.name().value())
                && value.function().equals("max")
                && value.filter().isEmpty()
                && value.arguments().stream()
                        .allMatch(argument -> argument.bareColumn()
                                .filter(input.roles()::isTime)
                                .isPresent());
    }

    private record Aggregate(Schema schema, Aggregation aggregation) implements BoundStep {
        @Override
        public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
            PlannedTable summary = planning.mayDefer(rows)
                    ? aggregation.unstored(planning, "summarise", rows)
                    : aggregation.plan(planning, "summarise", rows);
            return summary.map(schema, UnaryOperator.identity());
        }

        @Override
        public Predicate<String> needs(Predicate<String> isUsedLater) {
            return Column.among(aggregation.inputs());
        }
    }

    private static ExpressionInputs inAggregates(Expression expression, BindingScope scope, Schema input) {
        return ExpressionInputs.of(
                expression.nodes().filter(Expression::isAggregate).toList(), true, scope, input);
    }

    /** Replaces each outermost aggregate by the column that will hold it. Calls inside those range over the group. */
    private static Expression withoutAggregates(
            BindingScope scope,
            StepSequence sequence,
            Expression node,
            SourceText source,
            Map<String, Aggregation.Call> calls) {
        ExpressionBinder expressions = scope.expressions();
        if (node.isWindow()) {
            throw source.mistake(
                    "a window function, such as lag(), cumsum() or a call with OVER, gives a value for each row, not for each group. Use it in 'mutate'.");
        }
        if (!node.isAggregate()) {
            return node.mapChildren(child -> withoutAggregates(scope, sequence, child, source, calls));
        }
        expressions.resolve(node, source, sequence.schema().columns());
        AggregateHoisting hoisting = new AggregateHoisting(scope, sequence);
        Expression call = node.mapChildren(child -> hoisting.hoist(child, source));
        String name = Sql.RESERVED + "summary_" + calls.size();
        Aggregation.Call bound = calls.computeIfAbsent(
                expressions.sql(call),
                sql -> DuckDbAggregateCall.bind(expressions, call, source, sequence.schema(), name));
        return Expression.column(bound.result().name());
    }

    /** Summaries that do not read each other share one projection, since each projection lists all the columns. */
    private void finishAll(BindingScope scope, StepSequence sequence, Map<Assignment, Expression> outer, Schema input) {
        Map<String, TypedExpression> batch = new LinkedHashMap<>();
        for (List<Assignment> run : Assignment.simultaneous(assignments)) {
            List<String> reads = Lists.flatMap(
                    Lists.filter(run, outer::containsKey),
                    one -> List.copyOf(requireNonNull(outer.get(one)).columns()));
            if (batch.keySet().stream().anyMatch(name -> Sql.hasName(reads, name))) {
                sequence.assign(batch);
                batch = new LinkedHashMap<>();
            }
            for (Assignment one : run) {
                Optional<TypedExpression> value = Optional.ofNullable(outer.get(one))
                        .flatMap(expression -> scope.mistakes()
                                .attempt(() -> finish(scope, one, expression, input, sequence.schema())));
                batch.put(one.name().value(), value.orElse(TypedExpression.unknown(one.expression())));
            }
        }
        sequence.assign(batch);
    }

    private static TypedExpression finish(
            BindingScope scope, Assignment assignment, Expression expression, Schema input, Schema current) {
        String name = Schema.newName(assignment.name());
        if (Column.find(input.groupColumns(), name).isPresent()) {
            throw assignment.name().mistake("the rows are grouped by '" + name + "'. Give the summary another name.");
        }
        SourceText source = assignment.expression();
        for (String used : expression.columns()) {
            if (!current.has(used) && input.has(used)) {
                // A function that does not exist was probably meant as the aggregate, so that is reported first.
                scope.expressions().bind(expression, source, Lists.concat(current.columns(), input.columns()));
                throw source.mistake("'" + used + "' has many values in a group. Put it in an aggregate, such as first("
                        + used + "), or in 'group_by'.");
            }
        }
        return scope.expressions().bind(expression, source, current.columns());
    }
}
