package dev.millrace.features;

import dev.millrace.error.Abandoned;
import dev.millrace.error.Place;
import dev.millrace.error.Text;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import dev.millrace.sql.Column;
import dev.millrace.time.Clock;
import dev.millrace.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The step {@code features}: adds a column for each feature, at each row's key and time. */
public record AddFeatures(List<Text> names, Place place) implements Step {
    public static AddFeatures read(Node node) {
        List<Text> names = node.texts();
        if (names.isEmpty()) {
            throw node.mistake("name at least one feature.");
        }
        return new AddFeatures(names, node.place());
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        Optional<Clock> clock = scope.mistakes().attempt(() -> Clock.of(input, "this table", place, scope.times()));
        List<Wanted> wanted = new ArrayList<>();
        List<Column> taken = new ArrayList<>(input.columns());
        scope.mistakes().requireEach(names, name -> {
            for (Feature feature : scope.shared(FeatureCatalogue.class).named(name)) {
                if (Column.find(taken, feature.name()).isPresent()) {
                    throw name.mistake("there is already a column '" + feature.name()
                            + "'. Give the feature another name, or drop the column first.");
                }
                wanted.add(Wanted.of(feature, feature.name(), Frame.NOW, Optional.empty(), input, name.place()));
                taken.add(feature.column());
            }
            return name;
        });
        List<String> added = wanted.stream().map(one -> one.column().name()).toList();
        return new Lookup(input, clock.orElseThrow(Abandoned::new), wanted, added);
    }
}
