package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Set;

/**
 * The steps {@code coefficients} and {@code smooths}: some rows for each model, with the columns that {@code fit} did not
 * make. They are in the order of the models, and then of the terms.
 */
public record ListingStep(Listing listing, SourceLocation place) implements Step {
    public static ListingStep coefficients(YamlNode node) {
        return read(Listing.COEFFICIENTS, node);
    }

    public static ListingStep smooths(YamlNode node) {
        return read(Listing.SMOOTHS, node);
    }

    private static ListingStep read(Listing listing, YamlNode node) {
        if (!node.isEmpty()) {
            throw node.mistake("'" + listing.step() + "' takes nothing. Write it alone, after 'fit'.");
        }
        return new ListingStep(listing, node.place());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        List<Column> kept = FitColumns.others(input.columns(), "the table", place);
        Schema output = input.summarisedAs(FitColumns.join(kept, listing.columns(), listing.step(), place))
                .withGroups(Lists.filter(
                        input.groups(), group -> Column.find(kept, group).isPresent()));
        RowOrder.Changed ofModels = RowOrder.apartFromValues(input);
        List<Column> passed = Lists.concat(kept, ofModels.order().hidden());
        List<Column> written = Lists.plus(Lists.concat(passed, listing.columns()), ListTerms.POSITION);
        RowWiseStep ordering = RowOrder.Changed.none(ofModels.order())
                .then(ListTerms.POSITION.type(), ListTerms.POSITION.sql())
                .of(output);
        BoundStep step = BoundStep.of(ordering.schema(), (planning, models) -> {
            List<WrittenFile> blocks = planning.run(
                    "list terms",
                    ofModels.of(input).plan(models).parts(),
                    part -> new ListTerms(listing, part.query(), passed, written, place, part.rows()));
            return ordering.plan(Blocks.table(planning, Schema.of(written), blocks));
        });
        return new StepWithLineage(step, before -> {
            Set<Lineage.Mark> ofModel = before.of(FitColumns.MODEL.name());
            return before.chosenBy(ofModel).leaving(output.columns(), ofModel);
        });
    }
}
