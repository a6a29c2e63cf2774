package dev.millrace.features;

import dev.millrace.error.Abandoned;
import dev.millrace.error.Text;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Span;
import dev.millrace.plan.Step;
import dev.millrace.sql.Column;
import dev.millrace.time.Clock;
import dev.millrace.yaml.Fields;
import dev.millrace.yaml.Node;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The step {@code label}: adds a feature's value at a later time, and drops the rows for which that is not known yet.
 *
 * @param feature a name, or an index into the columns of the last step that added features
 */
public record AddLabel(Text feature, Span lookahead, Text as) implements Step {
    public static AddLabel read(Node node) {
        Fields fields = node.fields(List.of("feature", "lookahead", "as"), List.of("from", "by", "where", "value"));
        Text as = fields.optional("as", Node::text).orElse(new Text("label", node.place()));
        Optional<Span> lookahead = node.mistakes().attempt(() -> fields.required("lookahead", Span::read));
        return new AddLabel(fields.required("feature", Node::text), lookahead.orElseThrow(Abandoned::new), as);
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        Feature labelled = scope.shared(FeatureCatalogue.class).one(name(input));
        if (Column.find(input.columns(), Shape.newName(as)).isPresent()) {
            throw as.mistake("there is already a column '" + as + "'. Give the label another name with 'as'.");
        }
        Clock clock = Clock.of(input, "this table", feature.place(), scope.times());
        Lookup.Wanted wanted =
                Lookup.Wanted.of(labelled, as.value(), OptionalLong.of(lookahead.nanos()), input, feature.place());
        return new Lookup(input, clock, List.of(wanted), input.earlier().lastFeatures());
    }

    private Text name(Shape input) {
        if (!feature.value().matches("\\d{1,9}")) {
            return feature;
        }
        List<String> last = input.earlier().lastFeatures();
        int index = Integer.parseInt(feature.value());
        if (index >= last.size()) {
            throw feature.mistake(
                    last.isEmpty()
                            ? "an index needs a 'features' step before this one. Add one, or name the feature."
                            : "the last 'features' step has no index " + index + ". From 0, it has: "
                                    + String.join(", ", last) + ".");
        }
        return feature.with(last.get(index));
    }
}
