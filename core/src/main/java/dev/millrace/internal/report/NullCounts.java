package dev.millrace.internal.report;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import java.util.Arrays;
import java.util.List;

/** @param nulls for each column */
record NullCounts(long rows, List<Long> nulls) {
    static NullCounts of(PlanningContext planning, PlannedTable table) {
        List<String> nulls = Lists.map(table.schema().columns(), column -> "count(*) - count(" + column.sql() + ")");
        List<String> counts = Lists.concat(List.of("count(*)"), nulls);
        long[] totals = new long[counts.size()];
        planning.queryEach("count", PartBatches.of(table.parts(), planning.blockRows()), rows -> rows.select(counts))
                .forEach(row -> Arrays.setAll(totals, i -> totals[i] + row.integer(i)));
        return new NullCounts(totals[0], Arrays.stream(totals).skip(1).boxed().toList());
    }
}
