package dev.millrace.internal.step.verbs;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds or replaces columns, later ones seeing earlier ones. */
public record Mutate(List<Assignment> assignments) implements Step {

    public static Mutate read(YamlNode node) {
        return new Mutate(Assignment.readAll(node));
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        StepSequence sequence = new StepSequence(input);
        Map<Assignment, Expression> parsed = assignAll(scope, sequence, assignments);
        sequence.dropTemporaryColumns();
        List<Map.Entry<String, ExpressionInputs>> uses = assignments.stream()
                .filter(parsed::containsKey)
                .map(one -> Map.entry(
                        one.name().value(), ExpressionInputs.of(requireNonNull(parsed.get(one)), scope, input)))
                .toList();
        return new StepWithLineage(sequence.finish(), before -> {
            Lineage lineage = before;
            for (Map.Entry<String, ExpressionInputs> assigned : uses) {
                lineage = lineage.with(assigned.getKey(), assigned.getValue().marks(lineage));
            }
            return lineage;
        });
    }

    /** Assignments that do not depend on each other share one projection, and one pass over their groups. */
    private static Map<Assignment, Expression> assignAll(
            BindingScope scope, StepSequence sequence, List<Assignment> assignments) {
        List<Assignment> batch = new ArrayList<>();
        Map<Assignment, Expression> parsed = new HashMap<>();
        for (Assignment assignment : assignments) {
            scope.mistakes().check(() -> Schema.newName(assignment.name()));
            scope.mistakes()
                    .check(() -> parsed.put(assignment, scope.expressions().parse(assignment.expression())));
            if (parsed.containsKey(assignment) && dependsOn(batch, parsed.get(assignment), scope, sequence.schema())) {
                assign(scope, sequence, batch, parsed);
                batch.clear();
            }
            batch.add(assignment);
        }
        assign(scope, sequence, batch, parsed);
        return parsed;
    }

    private static boolean dependsOn(List<Assignment> batch, Expression expression, BindingScope scope, Schema schema) {
        List<String> used = ExpressionInputs.of(expression, scope, schema).columns();
        return batch.stream()
                .anyMatch(earlier -> used.stream()
                        .map(Sql::fold)
                        .anyMatch(Sql.fold(earlier.name().value())::equals));
    }

    private static void assign(
            BindingScope scope, StepSequence sequence, List<Assignment> batch, Map<Assignment, Expression> parsed) {
        // A trial on a chain of its own finds each assignment's mistakes, and keeps them from the others.
        Schema input = sequence.schema();
        List<Assignment> valid = scope.mistakes().attemptEach(Lists.filter(batch, parsed::containsKey), assignment -> {
            Expression expression = requireNonNull(parsed.get(assignment));
            scope.expressions().resolve(expression, assignment.expression(), input.columns());
            if (expression.nodes().anyMatch(scope.expressions()::spansRows)) {
                new AggregateHoisting(scope, new StepSequence(input))
                        .hoistAll(List.of(new AggregateHoisting.Parsed(expression, assignment.expression())));
            }
            return assignment;
        });
        List<AggregateHoisting.Parsed> rowWise = new AggregateHoisting(scope, sequence)
                .hoistAll(Lists.map(
                        valid,
                        assignment -> new AggregateHoisting.Parsed(
                                requireNonNull(parsed.get(assignment)), assignment.expression())));
        Map<String, TypedExpression> values = new LinkedHashMap<>();
        for (Assignment assignment : batch) {
            Optional<TypedExpression> value = Optional.of(valid.indexOf(assignment))
                    .filter(index -> index >= 0)
                    .flatMap(index -> scope.mistakes()
                            .attempt(() -> scope.expressions()
                                    .bind(
                                            rowWise.get(index).expression(),
                                            assignment.expression(),
                                            sequence.schema().columns())));
            values.put(assignment.name().value(), value.orElse(TypedExpression.unknown(assignment.expression())));
        }
        sequence.assign(values);
        Map<String, Expression> assigned = new HashMap<>();
        valid.forEach(one -> assigned.put(Sql.fold(one.name().value()), requireNonNull(parsed.get(one))));
        FilterPushdownBarrier.addIfNeeded(sequence, input, assigned);
        TruncatedTimeTracker.track(sequence, assigned);
    }
}
