package dev.millrace.pipeline;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Nearest;
import dev.millrace.plan.BoundTable;
import dev.millrace.sql.Sql;
import dev.millrace.write.Output;
import java.util.List;
import java.util.Map;

/**
 * A pipeline with no mistakes.
 *
 * @param outputs by the name of their table
 */
public record BoundPipeline(List<BoundTable> tables, Map<String, Output> outputs) {
    /** A table that the user names in a command. */
    public BoundTable table(String name) {
        return tables.stream()
                .filter(table -> Sql.fold(table.name()).equals(Sql.fold(name)))
                .findFirst()
                .orElseThrow(() -> MillraceException.mistake("the pipeline has no table '" + name + "'. "
                        + Nearest.hint(
                                name, tables.stream().map(BoundTable::name).toList())));
    }

    /** The named tables, or with no names, all that have a {@code write}. */
    public List<BoundTable> targets(List<String> names) {
        return names.isEmpty()
                ? tables.stream()
                        .filter(table -> outputs.containsKey(table.name()))
                        .toList()
                : names.stream().map(this::table).distinct().toList();
    }
}
