package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The step {@code features}: adds a column for each feature, at each row's key and time. */
public record FeaturesStep(List<SourceText> names, SourceLocation place) implements Step {
    public static FeaturesStep read(YamlNode node) {
        List<SourceText> names = node.texts();
        if (names.isEmpty()) {
            throw node.mistake("name at least one feature.");
        }
        return new FeaturesStep(names, node.place());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        Optional<TimeColumn> timeColumn =
                scope.mistakes().attempt(() -> TimeColumn.of(input, "this table", place, scope.times()));
        List<FeatureRequest> requests = new ArrayList<>();
        List<Column> taken = new ArrayList<>(input.columns());
        scope.mistakes().requireEach(names, name -> {
            for (BoundFeature feature : scope.shared(FeatureCatalogue.class).named(name)) {
                if (Column.find(taken, feature.name()).isPresent()) {
                    throw name.mistake("there is already a column '" + feature.name()
                            + "'. Give the feature another name, or drop the column first.");
                }
                requests.add(FeatureRequest.of(
                        feature, feature.name(), EvaluationTime.NOW, Optional.empty(), input, name.place()));
                taken.add(feature.column());
            }
            return name;
        });
        List<String> added = Lists.map(requests, one -> one.column().name());
        return new PointInTimeJoin(input, timeColumn.orElseThrow(AlreadyReported::new), requests, added);
    }
}
