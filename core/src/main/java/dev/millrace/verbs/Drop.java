package dev.millrace.verbs;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Place;
import dev.millrace.error.Text;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import dev.millrace.sql.Column;
import dev.millrace.yaml.Node;
import java.util.List;

/** Removes some columns. */
public record Drop(List<Text> names, Place place) implements Step {
    public static Drop read(Node node) {
        return new Drop(node.texts(), node.place());
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        List<Column> dropped = scope.mistakes().attemptEach(names, input::column);
        List<Column> kept = input.columns().stream()
                .filter(column -> !dropped.contains(column))
                .toList();
        if (kept.isEmpty()) {
            throw MillraceException.mistake(place, "this drops every column. Keep at least one.");
        }
        return Select.keeping(kept, input, place);
    }
}
