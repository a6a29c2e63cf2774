package dev.millrace.verbs;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.Nearest;
import dev.millrace.error.Text;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.KeyPair;
import dev.millrace.plan.Lineage;
import dev.millrace.plan.Pairing;
import dev.millrace.plan.RowOrder;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import dev.millrace.plan.Table;
import dev.millrace.plan.Traced;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Times;
import dev.millrace.yaml.Fields;
import dev.millrace.yaml.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Adds the columns of another table's rows with equal keys. Null keys match nothing.
 *
 * @param by the keys; by default this table's {@code key}
 */
public record Join(Text with, Optional<List<KeyPair>> by, How how) implements Step {
    public enum How {
        LEFT,
        INNER
    }

    public static Join read(Node node) {
        Fields fields = node.fields(List.of("with", "by", "how"), List.of());
        How how = fields.optional("how", Join::readHow).orElse(How.LEFT);
        Optional<List<KeyPair>> by = fields.essential("by", KeyPair::readAll);
        return new Join(fields.required("with", Node::text), by, how);
    }

    private static How readHow(Node node) {
        Text how = node.text();
        return switch (how.value()) {
            case "left" -> How.LEFT;
            case "inner" -> How.INNER;
            case "right", "full", "semi", "anti" ->
                throw how.mistake("'how: " + how
                        + "' is not supported by this version of Millrace. It has left and inner joins.");
            default ->
                throw how.mistake(
                        "unknown kind of join '" + how + "'. " + Nearest.hint(how.value(), List.of("left", "inner")));
        };
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        BoundTable other = scope.table(with);
        List<KeyPair> pairs = by.or(() -> input.roles().key().map(KeyPair::of))
                .filter(keys -> !keys.isEmpty())
                .orElseThrow(() -> with.mistake("the join needs 'by', with the columns that must be equal."));
        List<KeyPair.Bound> keys = scope.mistakes()
                .requireEach(
                        pairs,
                        pair -> KeyPair.bind(
                                input.column(pair.left()),
                                other.column(pair.right()),
                                other.name(),
                                pair.left().place()));
        Map<Column, Column> added = addedColumns(input, other, keys);
        Shape output = input.plus(List.copyOf(added.keySet()))
                .withOrder(new RowOrder(input.order().arranged(), false))
                .withEarlier(
                        input.earlier().withLookaheads(other.shape().earlier().lookaheads()));
        String items = output.carried().stream()
                .map(column -> added.containsKey(column)
                        ? column.as("r." + added.get(column).sql())
                        : "l." + column.sql())
                .collect(joining(", "));
        Times times = scope.times();
        String equal = keys.stream()
                .map(key -> key.leftSql("l.", times) + " = " + key.rightSql("r.", times))
                .collect(joining(" AND "));
        BoundStep step = BoundStep.of(
                output,
                (planning, left) -> new Table(
                        output,
                        Pairing.pair(
                                planning,
                                left,
                                keys.stream().map(key -> key.leftSql("", times)).toList(),
                                planning.table(other),
                                keys.stream()
                                        .map(key -> key.rightSql("", times))
                                        .toList(),
                                (leftRows, rightRows) -> Query.of(
                                        "SELECT {} FROM ({}) l {} JOIN ({}) r ON {}",
                                        items,
                                        leftRows,
                                        how.name(),
                                        rightRows,
                                        equal)),
                        Table.Layout.LOOSE));
        return new Traced(step, List.of(other.name()), (left, tables) -> trace(left, tables.apply(other), keys, added));
    }

    private Lineage trace(Lineage left, Lineage right, List<KeyPair.Bound> keys, Map<Column, Column> added) {
        Set<Lineage.Mark> match = Lineage.union(
                left.of(keys.stream().map(key -> key.left().name()).toList()),
                right.across(keys.stream().map(key -> key.right().name()).toList()));
        Lineage lineage = how == How.INNER ? left.chosenBy(match) : left;
        for (Map.Entry<Column, Column> column : added.entrySet()) {
            lineage = lineage.with(
                    column.getKey().name(),
                    Lineage.union(match, right.of(column.getValue().name())));
        }
        return lineage;
    }

    /** Each new column, with the column of the other table that it comes from. */
    private Map<Column, Column> addedColumns(Shape input, BoundTable other, List<KeyPair.Bound> keys) {
        Map<Column, Column> added = new LinkedHashMap<>();
        for (Column column : other.shape().columns()) {
            if (keys.stream().anyMatch(key -> key.right().equals(column))) {
                continue;
            }
            String name = Column.find(input.columns(), column.name()).isPresent()
                    ? column.name() + "_" + other.name()
                    : column.name();
            if (Column.find(input.columns(), name).isPresent()
                    || Column.find(added.keySet(), name).isPresent()) {
                throw with.mistake(
                        "the join would make a second column '" + name + "'. Rename or drop one of them first.");
            }
            added.put(new Column(name, column.type(), column.remark()), column);
        }
        return added;
    }
}
