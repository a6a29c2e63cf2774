package dev.millrace.internal.report;

import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.Column;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** @param nulls for each column */
record NullCounts(long rows, List<Long> nulls) {
    static NullCounts of(PlanningContext planning, PlannedTable table) {
        List<Column> columns = table.schema().columns();
        List<String> counts = Stream.concat(
                        Stream.of("count(*)"), columns.stream().map(column -> "count(*) - count(" + column.sql() + ")"))
                .toList();
        long[] totals = new long[counts.size()];
        for (RunSmallQuery.Result facts : planning.run(
                "count",
                PartBatches.of(table.parts(), planning.blockRows()),
                part -> new RunSmallQuery(part.query().select(counts), part.rows()))) {
            Arrays.setAll(totals, i -> totals[i] + facts.rows().get(0).integer(i));
        }
        return new NullCounts(totals[0], Arrays.stream(totals).skip(1).boxed().toList());
    }
}
