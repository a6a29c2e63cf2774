package dev.millrace.internal.step.map;

import dev.millrace.api.RowMap;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.ParquetTimeStatistics;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.ReadSpec;
import dev.millrace.internal.source.RejectingStep;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.RowCursor;
import dev.millrace.internal.udf.code.ClassSpec;
import dev.millrace.internal.udf.code.ExtensionFactory;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The step {@code map}: adds the columns that one of the user's classes computes from each row. */
public record MapStep(ClassSpec type, Optional<Boolean> rejectsBadRows) implements RejectingStep {
    public static MapStep read(YamlNode node) {
        YamlFields fields = node.fields(List.of("class", "params", "bad_rows"));
        Optional<Boolean> rejects = fields.optional("bad_rows", ReadSpec::isReject);
        return new MapStep(ClassSpec.read(fields), rejects);
    }

    @Override
    public SourceLocation place() {
        return type.name().place();
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input, Optional<Consumer<RowCounts>> rejects) {
        ExtensionFactory map = type.bind(scope, RowMap.class);
        RowCursor cursor = new RowCursor();
        map.check(() -> map.create(RowMap.class).declare(cursor));
        DeclaredColumns declared = DeclaredColumns.bind(map.name(), cursor, input, input.columns(), scope.mistakes());
        Schema output = input.plus(declared.writes());
        return new Bound(output, map, declared, rejects);
    }

    /** The step, checked against its input. */
    public record Bound(
            Schema schema, ExtensionFactory map, DeclaredColumns declared, Optional<Consumer<RowCounts>> rejects)
            implements BoundStep {
        @Override
        public boolean readsOrder() {
            return false;
        }

        @Override
        public PlannedTable plan(PlanningContext planning, PlannedTable input) {
            return MapStep.plan(planning, input, map, declared, schema, rejects);
        }

        @Override
        public Optional<LiveRows> live(PlanningContext planning, LiveRows input) {
            return Optional.of(LiveMap.of(this, input));
        }

        @Override
        public boolean keeps(String column) {
            return Column.find(declared.writes(), column).isEmpty();
        }

        @Override
        public List<Column> columnsRead(PlanningContext planning, Schema input) {
            return declared.sources();
        }
    }

    /**
     * The tasks store only the new columns, which rejoin the rows by position.
     *
     * @param rejects takes the rows that threw; without it, the first of them stops the run
     */
    private static PlannedTable plan(
            PlanningContext planning,
            PlannedTable input,
            ExtensionFactory map,
            DeclaredColumns declared,
            Schema schema,
            Optional<Consumer<RowCounts>> rejects) {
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
            boolean isExact = part.times().exact() && result.rejected() == 0;
            ParquetTimeStatistics times = new ParquetTimeStatistics(part.times().ranges(), isExact);
            Query output = accepted.project(SelectList.of(schema.physicalColumns()));
            kept.add(new Part(output, block.rows() - result.rejected(), part.origin(), times));
        }
        rejects.ifPresent(sink -> sink.accept(RowCounts.of(Part.rows(kept), rejected)));
        return new PlannedTable(schema, kept, rows.layoutAs(schema));
    }
}
