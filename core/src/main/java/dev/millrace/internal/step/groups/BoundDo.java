package dev.millrace.internal.step.groups;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.GroupPartitioner;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.code.ExtensionFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A {@code do} that has been checked. Its rows are in the order of the groups, and then as they were emitted.
 *
 * @param emitted the schema of the rows, before they are given that order
 * @param rejects takes the rows of the groups that threw; without it, the first of them stops the run
 */
record BoundDo(
        ExtensionFactory function,
        DeclaredColumns declared,
        Schema emitted,
        List<Column> groups,
        Optional<Consumer<RowCounts>> rejects)
        implements BoundStep {
    private static final Column NUMBER = new Column(Sql.RESERVED + "emitted", SqlType.BIGINT);

    @Override
    public Schema schema() {
        return ordering().schema();
    }

    /** A group's rows are all in one block. */
    private RowWiseStep ordering() {
        return RowOrder.byCopiesOf(groups).then(NUMBER.type(), NUMBER.sql()).of(emitted);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        // A rejected row is reported with all its values.
        List<Column> reported = rejects.isPresent() ? input.schema().columns() : List.of();
        List<Part> parts = GroupPartitioner.gather(planning, input, declared.sources(), reported);
        List<Column> origin = input.schema().order().origin();
        List<ApplyToGroups.Result> results = planning.run(
                "do",
                parts,
                part -> new ApplyToGroups(
                        function, declared, groups, part.query(), origin, rejects.isPresent(), part.rows()));

        List<Part> rejected = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            ApplyToGroups.Result result = results.get(i);
            WrittenFile failures = result.failures();
            if (failures != null) {
                Query failedGroups =
                        Blocks.scan(failures, ApplyToGroups.FAILURE).query();
                Query failed = parts.get(i)
                        .query()
                        .joinUsing(failedGroups, GroupPartitioner.NUMBER)
                        .orderBy(SortKey.list(input.schema().sortKeys()));
                rejected.add(new Part(RowCounts.rejectsOf(failed, input.schema()), result.rejectedRows()));
            }
        }
        rejects.ifPresent(sink -> sink.accept(RowCounts.of(
                results.stream().mapToLong(ApplyToGroups.Result::keptRows).sum(), rejected)));
        List<Part> numbered = Lists.flatMap(
                results,
                result -> Blocks.numberedParts(result.block(), emitted.columns(), NUMBER, planning.blockRows()));
        return ordering().plan(new PlannedTable(emitted.plus(List.of(NUMBER)), numbered, PlannedTable.Layout.STABLE));
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Set<Lineage.Mark> read = input.across(Column.names(declared.sources()));
        Lineage lineage = input.leaving(groups, Set.of())
                .chosenBy(Lineage.union(read, input.of(Column.names(groups))))
                .afterSummary();
        // Reading a label exempts nothing from the leakage audit, as only the code knows what it is used for.
        return lineage.leaving(emitted.columns(), lineage.rows());
    }
}
