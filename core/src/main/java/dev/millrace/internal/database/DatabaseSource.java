package dev.millrace.internal.database;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Set;

/** Rows in a database as the source of a table. They come in no order that can be relied on, so their values order them. */
public final class DatabaseSource {
    private final SourceQuery query;
    private final DescribeSourceQuery.Result described;

    DatabaseSource(SourceQuery query, DescribeSourceQuery.Result described) {
        this.query = query;
        this.described = described;
    }

    public Schema schema() {
        return Schema.of(Lists.map(described.columns(), DatabaseColumn::column), RowOrder.BY_VALUE);
    }

    /** Where the pipeline names its table or query. */
    public SourceLocation place() {
        return query.sourceText().place();
    }

    /** Whether it reads any of the tables with these {@link TargetTable#identities}. */
    public boolean reads(Set<String> identities) {
        return described.tables().stream().anyMatch(identities::contains);
    }

    public PlannedTable plan(PlanningContext planning) {
        Schema schema = schema();
        List<Part> parts =
                planning
                        .run("read", List.of(query), rows -> new FetchRows(rows, described.columns()))
                        .get(0)
                        .blocks()
                        .stream()
                        .flatMap(block -> Blocks.parts(block, schema.columns(), planning.blockRows()).stream())
                        .toList();
        return new PlannedTable(schema, parts, PlannedTable.Layout.STABLE);
    }
}
