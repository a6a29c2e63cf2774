package dev.millrace.internal.step.map;

import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.ParquetTimeStatistics;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.code.ExtensionFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A {@code map} that has been checked. Its tasks store only the new columns, which rejoin the rows by position.
 *
 * @param rejects takes the rows that threw; without it, the first of them stops the run
 */
record BoundMap(ExtensionFactory map, DeclaredColumns declared, Schema schema, Optional<Consumer<RowCounts>> rejects)
        implements BoundStep {
    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        PlannedTable rows = Blocks.withStableOrder(planning, input);
        List<Column> origin = schema.order().origin();
        List<MapRows.Result> results = planning.run(
                "map",
                rows.parts(),
                part -> new MapRows(map, declared, part.query(), origin, rejects.isPresent(), part.rows()));
        List<Part> kept = new ArrayList<>();
        List<Part> rejected = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            Part part = rows.parts().get(i);
            MapRows.Result result = results.get(i);
            WrittenFile block = result.block();
            Query joined = part.query()
                    .beside(Blocks.scan(block, MapRows.columns(declared)).query());
            Query accepted = joined;
            if (result.rejected() > 0) {
                accepted = joined.where(RowCounts.REASON.sql() + " IS NULL");
                rejected.add(new Part(RowCounts.rejectsOf(joined, input.schema()), result.rejected()));
            }
            kept.add(new Part(
                    accepted.project(SelectList.of(schema.physicalColumns())),
                    block.rows() - result.rejected(),
                    part.origin(),
                    new ParquetTimeStatistics(
                            part.times().ranges(), part.times().exact() && result.rejected() == 0)));
        }
        rejects.ifPresent(sink -> sink.accept(RowCounts.of(Part.rows(kept), rejected)));
        return new PlannedTable(schema, kept, rows.layoutAs(schema));
    }
}
