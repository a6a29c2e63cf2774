package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps the rows for which a condition is true. */
public record Filter(SourceText condition) implements Step {
    public static Filter read(YamlNode node) {
        return new Filter(node.sql());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        return scope.mistakes()
                .attempt(() -> filter(scope, input))
                .orElse(new RowWiseStep(input, UnaryOperator.identity()));
    }

    private BoundStep filter(BindingScope scope, Schema input) {
        StepSequence sequence = new StepSequence(input);
        AggregateHoisting hoisting = new AggregateHoisting(scope, sequence);
        AggregateHoisting.Parsed parsed = hoisting.parse(condition);
        Expression rowWise = hoisting.hoistAll(List.of(parsed)).get(0).expression();
        Schema schema = sequence.schema();
        TypedExpression test = scope.expressions().bindCondition(rowWise, condition, schema.columns());
        sequence.add(new RowWiseStep(
                schema,
                query -> query.where(test.sql()).withProbes(schema.probes(List.of(test), query)),
                name -> true,
                true));
        sequence.dropTemporaryColumns();
        ExpressionInputs uses = ExpressionInputs.of(parsed.expression(), scope, input);
        return new StepWithLineage(sequence.finish(), lineage -> lineage.chosenBy(uses.marks(lineage)));
    }
}
