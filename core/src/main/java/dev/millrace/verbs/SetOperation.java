package dev.millrace.verbs;

import dev.millrace.error.Text;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.KeyPair;
import dev.millrace.plan.Lineage;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import dev.millrace.plan.Traced;
import dev.millrace.sql.Column;
import dev.millrace.yaml.Node;
import java.util.List;

/** Combines the rows with those of another table that has the same columns, in any order. Nulls are equal. */
public record SetOperation(Kind kind, Text with) implements Step {
    public enum Kind {
        UNION_ALL,
        UNION,
        INTERSECT,
        SETDIFF;

        public SetOperation read(Node node) {
            return new SetOperation(this, node.text());
        }
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        BoundTable other = scope.table(with);
        checkHasAll(input, other.shape(), "'" + other.name() + "' lacks");
        checkHasAll(other.shape(), input, "only '" + other.name() + "' has");
        JoinKeys columns = new JoinKeys(
                scope.mistakes().requireEach(input.columns(), column -> pair(column, other)), true, scope.times());
        BoundStep combine = switch (kind) {
            case UNION_ALL, UNION -> Concatenation.of(input, other, columns);
            case INTERSECT, SETDIFF -> new Matching(input, other, columns, kind == Kind.INTERSECT);
        };
        if (kind == Kind.UNION_ALL) {
            return combine;
        }
        Chain chain = new Chain(input);
        chain.add(combine);
        chain.add(new FirstRows(combine.shape(), combine.shape().columns(), 1));
        return new Traced(chain.finish(), combine.reads(), (rows, tables) -> {
            Lineage combined = combine.trace(rows, tables);
            return combined.chosenBy(combined.anything());
        });
    }

    private void checkHasAll(Shape some, Shape others, String fault) {
        List<String> missing = Column.names(some.columns()).stream()
                .filter(name -> Column.find(others.columns(), name).isEmpty())
                .toList();
        if (!missing.isEmpty()) {
            throw with.mistake("both tables must have the same columns, but " + fault + " '"
                    + String.join("', '", missing) + "'. Make them agree with 'select', 'rename' or 'mutate'.");
        }
    }

    private KeyPair.Bound pair(Column column, BoundTable other) {
        return KeyPair.bind(column, other.column(with.with(column.name())), other.name(), with.place());
    }
}
