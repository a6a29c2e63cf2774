package dev.millrace.verbs;

import dev.millrace.error.Text;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Lineage;
import dev.millrace.plan.RowWise;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import dev.millrace.plan.Traced;
import dev.millrace.sql.Column;
import dev.millrace.yaml.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Gives columns new names, all at once, so two can swap. */
public record Rename(List<Renaming> renamings) implements Step {
    public record Renaming(Text to, Text from) {}

    public static Rename read(Node node) {
        return new Rename(node.mistakes()
                .requireEach(
                        node.entries(),
                        entry -> new Renaming(entry.key(), entry.value().text())));
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        Map<Column, Text> newNames = new LinkedHashMap<>();
        scope.mistakes().requireEach(renamings, renaming -> {
            if (newNames.put(oldColumn(renaming, input), renaming.to()) != null) {
                throw renaming.from()
                        .mistake("'" + renaming.from() + "' is renamed twice. To copy a column, use 'mutate'.");
            }
            return Shape.newName(renaming.to());
        });
        UnaryOperator<Column> renamed = column -> newNames.containsKey(column)
                ? new Column(newNames.get(column).value(), column.type(), column.remark())
                : column;
        List<Column> columns = input.columns().stream().map(renamed).toList();
        for (Text name : newNames.values()) {
            if (columns.stream().filter(column -> column.isNamed(name.value())).count() > 1) {
                throw name.mistake("there is already a column '" + name + "'. Drop it first, or choose another name.");
            }
        }
        Shape output = input.withColumns(columns)
                .withGroups(
                        Column.names(input.groupColumns().stream().map(renamed).toList()));
        UnaryOperator<Text> followed =
                role -> Column.find(columns, role.value()).isPresent()
                        ? role
                        : Column.find(input.columns(), role.value())
                                .map(renamed)
                                .map(column -> role.with(column.name()))
                                .orElse(role);
        List<String> items = input.carried().stream()
                .map(column -> renamed.apply(column).as(column.sql()))
                .toList();
        RowWise step = new RowWise(
                output.withRoles(input.roles().map(followed)),
                query -> query.select(items),
                name -> Column.find(newNames.keySet(), name).isEmpty(),
                false);
        return new Traced(step, before -> {
            Lineage lineage = before;
            for (Map.Entry<Column, Text> renaming : newNames.entrySet()) {
                lineage = lineage.with(
                        renaming.getValue().value(), before.of(renaming.getKey().name()));
            }
            return lineage;
        });
    }

    private static Column oldColumn(Renaming renaming, Shape input) {
        if (Column.find(input.columns(), renaming.from().value()).isEmpty()
                && Column.find(input.columns(), renaming.to().value()).isPresent()) {
            throw renaming.from()
                    .mistake("unknown column '" + renaming.from() + "'. The new name comes first: {" + renaming.from()
                            + ": " + renaming.to() + "}.");
        }
        return input.column(renaming.from());
    }
}
