package dev.millrace.internal.audit;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.score.ScoringPlan;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.List;

/**
 * Some training rows, as they are before their first features.
 *
 * @param columns those that a request brings
 * @param rows stored in order of time, with those columns, the table's time, {@link TimeExtent#TIME} and {@link ScoringPlan#POSITION}
 * @param population how many rows they were drawn from
 */
record TrainingSample(List<Column> columns, PlannedTable rows, long population) {
    /** Takes the rows whose values have the least hashes. So every row is as likely, and each audit takes the same ones. */
    static TrainingSample draw(PlanningContext planning, ScoringPlan plan, int size) {
        List<Column> brought = Lists.concat(plan.required(), plan.optional());
        List<Column> columns = Lists.plus(brought, plan.time());
        String all = Column.list(columns);
        String nanos = planning.times().toNanos(plan.time().sql(), plan.time().type());
        PlannedTable timed = plan.trainingRows(planning).where(plan.time().sql() + " IS NOT NULL");
        long population = timed.counted(planning).rows();
        String least = "SELECT {} FROM ({}) ORDER BY hash({}) LIMIT {}";
        PlannedTable candidates = Blocks.store(
                planning, "sample", timed.map(Schema.of(columns), rows -> Query.of(least, all, rows, all, size)));
        Part numbered = Part.join(candidates.parts())
                .map(rows -> Query.of(least, all, rows, all, size)
                        .select(List.of(
                                all,
                                TimeExtent.TIME.as(nanos),
                                ScoringPlan.POSITION.as("row_number() OVER (ORDER BY " + nanos + ", " + all + ") - 1")))
                        .orderBy(ScoringPlan.POSITION.sql()));
        Schema schema = Schema.of(Lists.concat(columns, List.of(TimeExtent.TIME, ScoringPlan.POSITION)));
        PlannedTable rows = new PlannedTable(schema, List.of(numbered), PlannedTable.Layout.STABLE);
        return new TrainingSample(brought, Blocks.store(planning, "order the sample", rows), population);
    }

    /** What the steps make of these rows as a batch: the table's columns, and then the position of each row in this sample. */
    PlannedTable score(PlanningContext planning, ScoringPlan plan) {
        ScoringPlan.Bound bound = plan.bind(columns, rejected -> {});
        PlannedTable input = rows.select(bound.input(), Lists.map(bound.input().physicalColumns(), Column::sql));
        List<Column> output = Lists.plus(bound.output().columns(), ScoringPlan.POSITION);
        return Blocks.store(
                planning,
                "store",
                bound.plan(planning, input).select(Schema.of(output), Lists.map(output, Column::sql)));
    }
}
