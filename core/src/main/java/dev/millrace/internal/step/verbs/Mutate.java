package dev.millrace.internal.step.verbs;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.step.verbs.AggregateHoisting.Parsed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Adds or replaces columns, later ones seeing earlier ones. */
public record Mutate(List<Assignment> assignments) implements Step {
    private static final Set<String> TRUNCATIONS = Set.of("date_trunc", "datetrunc", "time_bucket");
    private static final Pattern LONGER_THAN_DAY =
            Pattern.compile("(?i)week|month|quarter|year|decade|century|millenn");

    public static Mutate read(YamlNode node) {
        return new Mutate(Assignment.readAll(node));
    }

    @Override
    public Step expanded(BindingScope scope, Schema input) {
        return new Mutate(Across.expandAll(
                assignments,
                scope,
                input,
                (pattern, assigned) ->
                        Lists.union(Column.names(input.columns()), Lists.filter(assigned, name -> !input.has(name)))));
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        StepSequence sequence = new StepSequence(input);
        Map<Assignment, Expression> parsed = assignAll(scope, sequence, assignments);
        sequence.dropTemporaryColumns();
        return new StepWithLineage(sequence, before -> {
            Lineage lineage = before;
            boolean changesTime = false;
            for (List<Assignment> run : Assignment.simultaneous(assignments)) {
                Lineage seen = lineage;
                for (Assignment one : Lists.filter(run, parsed::containsKey)) {
                    String name = one.name().value();
                    Expression value = requireNonNull(parsed.get(one));
                    Set<Lineage.Mark> marks =
                            ExpressionInputs.of(value, scope, input).marks(seen);
                    boolean isCopy = copiesTime(value, name, input, sequence.schema(), seen);
                    changesTime |= !isCopy && input.roles().isTime(name);
                    lineage = lineage.with(
                            name,
                            isCopy && seen.tracesValues(value.columns())
                                    ? Lineage.union(marks, Set.of(new Lineage.CopyOfTime(Sql.fold(name))))
                                    : marks);
                }
            }
            return changesTime ? lineage.retimed() : lineage;
        });
    }

    /** Whether a value is the rows' time, as it is or cast to a timestamp. */
    private static boolean copiesTime(Expression value, String name, Schema input, Schema output, Lineage lineage) {
        boolean isCast = value.kind().equals("CAST")
                && Column.find(output.columns(), name)
                        .filter(column -> column.type().isTimestamp())
                        .isPresent();
        return (isCast ? value.children().get(0) : value)
                .bareColumn()
                .filter(column -> input.roles().isTime(column) || lineage.copiesTime(column))
                .isPresent();
    }

    /** Assignments that do not depend on each other share one projection, and one pass over their groups. */
    private static Map<Assignment, Expression> assignAll(
            BindingScope scope, StepSequence sequence, List<Assignment> assignments) {
        List<Assignment> batch = new ArrayList<>();
        Map<Assignment, Expression> parsed = new HashMap<>();
        for (List<Assignment> run : Assignment.simultaneous(assignments)) {
            for (Assignment assignment : run) {
                scope.mistakes().check(() -> Schema.newName(assignment.name()));
                scope.mistakes()
                        .check(() -> parsed.put(assignment, scope.expressions().parse(assignment.expression())));
            }
            if (run.stream()
                    .map(parsed::get)
                    .anyMatch(value -> value != null && dependsOn(batch, value, scope, sequence.schema()))) {
                assign(scope, sequence, batch, parsed);
                batch.clear();
            }
            batch.addAll(run);
        }
        assign(scope, sequence, batch, parsed);
        return parsed;
    }

    private static boolean dependsOn(List<Assignment> batch, Expression expression, BindingScope scope, Schema schema) {
        List<String> used =
                Lists.map(ExpressionInputs.of(expression, scope, schema).columns(), Sql::fold);
        return batch.stream()
                .anyMatch(earlier -> used.contains(Sql.fold(earlier.name().value())));
    }

    private static void assign(
            BindingScope scope, StepSequence sequence, List<Assignment> batch, Map<Assignment, Expression> parsed) {
        // A trial on a chain of its own finds each assignment's mistakes, and keeps them from the others.
        Schema input = sequence.schema();
        List<Assignment> valid = scope.mistakes().attemptEach(Lists.filter(batch, parsed::containsKey), assignment -> {
            Expression expression = requireNonNull(parsed.get(assignment));
            scope.expressions().resolve(expression, assignment.expression(), input.columns());
            new AggregateHoisting(scope, new StepSequence(input)).hoist(expression, assignment.expression());
            return assignment;
        });
        List<Parsed> written = Lists.map(valid, one -> new Parsed(requireNonNull(parsed.get(one)), one.expression()));
        List<Parsed> rowWise = new AggregateHoisting(scope, sequence).hoistAll(written);
        List<Column> columns = sequence.schema().columns();
        Map<String, TypedExpression> values = new LinkedHashMap<>();
        for (Assignment assignment : batch) {
            String name = assignment.name().value();
            values.put(name, TypedExpression.unknown(assignment.expression()));
            if (valid.contains(assignment)) {
                Parsed value = rowWise.get(valid.indexOf(assignment));
                scope.mistakes()
                        .check(() -> values.put(
                                name, scope.expressions().bind(value.expression(), value.source(), columns)));
            }
        }
        sequence.assign(values);
        Map<String, Expression> assigned = new HashMap<>();
        valid.forEach(one -> assigned.put(Sql.fold(one.name().value()), requireNonNull(parsed.get(one))));
        FilterPushdownBarrier.addIfNeeded(sequence, input, assigned);
        assigned.forEach((name, value) -> noteIfTruncatedTime(sequence, name, value));
    }

    /** A truncated time lies before its own event, which a label must allow for. */
    private static void noteIfTruncatedTime(StepSequence sequence, String name, Expression value) {
        // A rounded time that is moved on, as to the end of its period, is the user's own stamp.
        Expression call = value.kind().equals("CAST") ? value.children().get(0) : value;
        if (TRUNCATIONS.contains(call.function()) && !call.arguments().isEmpty()) {
            boolean isLong = call.arguments().get(0).nodes().anyMatch(Mutate::namesLongPeriod);
            RowProvenance rounded = sequence.schema().provenance().plus(name, RowProvenance.ofPeriod(isLong));
            sequence.add(RowWiseStep.describing(sequence.schema().withProvenance(rounded)));
        }
    }

    private static boolean namesLongPeriod(Expression node) {
        // INTERVAL 1 MONTH parses as a call of to_months.
        String words = node.textLiteral() + node.function() + node.bareColumn().orElse("");
        return LONGER_THAN_DAY.matcher(words).find();
    }
}
