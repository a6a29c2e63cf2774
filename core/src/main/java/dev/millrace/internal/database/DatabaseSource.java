package dev.millrace.internal.database;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.result.SourceLocation;
import java.util.Set;

/** Rows in a database as the source of a table. They come in no order that can be relied on, so their values order them. */
public record DatabaseSource(SourceQuery query, DescribeSourceQuery.Result described) {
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
        FetchRows.Result fetched = planning.run("read", new FetchRows(query, described.columns()));
        return Blocks.table(planning, schema(), fetched.blocks());
    }
}
