package dev.millrace.internal.session;

import dev.millrace.internal.audit.LabelLineage;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A training table's columns as a model sees them.
 *
 * @param features all but the labels, the split, and the columns that are the table's key, time or order
 * @param labels the labels, and whatever is computed from one
 */
public record TrainingColumns(List<String> features, List<String> labels) {
    static TrainingColumns of(BoundTable table, TimeSql times) {
        Schema schema = table.schema();
        Lineage lineage = new LabelLineage(times).of(table);
        List<String> names = Column.names(schema.columns());
        List<String> labels = Lists.filter(names, lineage::hasLabels);
        Set<String> others =
                new HashSet<>(Lists.map(Lists.concat(labels, schema.roles().columns()), Sql::fold));
        if (schema.has("split")) {
            others.add("split");
        }
        return new TrainingColumns(Lists.filter(names, name -> !others.contains(Sql.fold(name))), labels);
    }
}
