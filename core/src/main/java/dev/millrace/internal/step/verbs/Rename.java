package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SelectList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Gives columns new names, all at once, so two can swap. */
public record Rename(List<Renaming> renamings) implements Step {
    public record Renaming(SourceText to, SourceText from) {}

    public static Rename read(YamlNode node) {
        Function<YamlNode.Entry, Renaming> read =
                entry -> new Renaming(entry.key(), entry.value().text());
        return new Rename(node.mistakes().requireEach(node.entries(), read));
    }

    @Override
    public boolean keepsCounts() {
        return true;
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        Map<Column, SourceText> newNames = new LinkedHashMap<>();
        scope.mistakes().requireEach(renamings, renaming -> {
            if (newNames.put(oldColumn(renaming, input), renaming.to()) != null) {
                throw renaming.from()
                        .mistake("'" + renaming.from() + "' is renamed twice. To copy a column, use 'mutate'.");
            }
            return Schema.newName(renaming.to());
        });
        UnaryOperator<Column> renamed = column -> newNames.containsKey(column)
                ? new Column(newNames.get(column).value(), column.type(), column.remark())
                : column;
        List<Column> columns = Lists.map(input.columns(), renamed);
        for (SourceText name : newNames.values()) {
            if (columns.stream().filter(column -> column.isNamed(name.value())).count() > 1) {
                throw name.mistake("there is already a column '" + name + "'. Drop it first, or choose another name.");
            }
        }
        Schema output = input.withColumns(columns).withGroups(Column.names(Lists.map(input.groupColumns(), renamed)));
        UnaryOperator<SourceText> followed = role -> output.has(role.value()) || !input.has(role.value())
                ? role
                : role.with(renamed.apply(input.column(role)).name());
        Map<Column, String> oldNames = new LinkedHashMap<>();
        input.physicalColumns().forEach(column -> oldNames.put(renamed.apply(column), column.name()));
        SelectList items = SelectList.renaming(oldNames);
        Schema withRoles = output.withRoles(input.roles().map(followed));
        RowWiseStep step = RowWiseStep.changing(withRoles, newNames.keySet(), query -> query.project(items))
                .needing(isUsedLater -> Column.among(Lists.filter(
                        input.columns(),
                        old -> isUsedLater.test(renamed.apply(old).name()))));
        return new StepWithLineage(step, before -> {
            Lineage lineage = before;
            for (Map.Entry<Column, SourceText> renaming : newNames.entrySet()) {
                lineage = lineage.with(
                        renaming.getValue().value(), before.of(renaming.getKey().name()));
            }
            return lineage;
        });
    }

    private static Column oldColumn(Renaming renaming, Schema input) {
        SourceText from = renaming.from();
        if (!input.has(from.value()) && input.has(renaming.to().value())) {
            throw from.mistake(
                    "unknown column '" + from + "'. The new name comes first: {" + from + ": " + renaming.to() + "}.");
        }
        return input.column(from);
    }
}
