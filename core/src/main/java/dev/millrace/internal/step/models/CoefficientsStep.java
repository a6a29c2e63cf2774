package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Set;

/** The step {@code coefficients}: a row for each term of each model, with the columns that {@code fit} did not make. */
public record CoefficientsStep(SourceLocation place) implements Step {
    public static CoefficientsStep read(YamlNode node) {
        if (!node.isEmpty()) {
            throw node.mistake("'coefficients' takes nothing. Write it alone, after 'fit'.");
        }
        return new CoefficientsStep(node.place());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        List<Column> kept = FitColumns.others(input.columns(), "the table", place);
        Schema output = input.summarisedAs(FitColumns.join(kept, ListCoefficients.COLUMNS, "coefficients", place))
                .withGroups(Lists.filter(
                        input.groups(), group -> Column.find(kept, group).isPresent()));
        BoundStep step = BoundStep.of(output, (planning, models) -> {
            List<WrittenFile> blocks = planning.run(
                    "list terms",
                    models.parts(),
                    part -> new ListCoefficients(part.query(), kept, output.columns(), place, part.rows()));
            return Blocks.table(planning, output, blocks);
        });
        return new StepWithLineage(step, before -> {
            Set<Lineage.Mark> ofModel = before.of(FitColumns.MODEL.name());
            return before.chosenBy(ofModel).leaving(output.columns(), ofModel);
        });
    }
}
