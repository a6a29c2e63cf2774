package dev.millrace.internal.step.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.EventStream;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.ColumnRoles;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.StateResetSchedule;
import dev.millrace.internal.udf.StreamRunner;
import dev.millrace.internal.udf.code.ExtensionFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A stream that has been checked against its events.
 *
 * <p>The emitted events get a source order of their own, by key and then as they were emitted, so that the last of several
 * at one instant is still the last.
 */
public final class BoundStream implements BoundStep {
    private final ExtensionFactory stream;
    private final StateResetSchedule restarts;
    private final DeclaredColumns declaration;
    private final TimeColumn clock;
    private final List<Column> keys;
    private final InheritedColumns envelope;
    private final Optional<ArrivalTime> arrival;
    private final Schema schema;

    private BoundStream(ExtensionFactory stream, List<SourceText> keyNames, BindingScope scope, Schema input) {
        SourceText name = stream.name();
        this.stream = stream;
        this.clock = TimeColumn.of(input, "this table", name.place(), scope.times());
        this.keys = input.keyColumns(keyNames, name.place(), scope.mistakes());
        this.envelope = InheritedColumns.of(keys, clock);
        StreamRunner<?> replay = stream.check(() -> {
            EventStream<?> instance = stream.create(EventStream.class);
            return new StreamRunner<>(instance);
        });
        this.arrival = ArrivalTime.of(input, scope.times());
        this.restarts = arrival.isPresent() ? replay.restarts().withLateEvents() : replay.restarts();
        this.declaration = DeclaredColumns.bind(name, replay.sheet(), input, envelope.columns(), scope.mistakes());
        ColumnRoles roles = input.roles();
        this.schema = Schema.of(envelope.columns(), RowOrder.SOURCE)
                .plus(declaration.writes())
                .withGroups(input.groups())
                .withRoles(new ColumnRoles(
                        roles.time(), Optional.of(keyNames), roles.knownAt(), roles.order(), roles.until()))
                .withEarlier(input.earlier());
    }

    /**
     * Checks an {@link EventStream} against its input.
     *
     * @param by the key; by default the groups, or else the table's own
     */
    public static BoundStep of(
            ExtensionFactory stream, Optional<List<SourceText>> by, BindingScope scope, Schema input) {
        return new BoundStream(stream, by.orElse(input.usualKey(stream.name().place())), scope, input);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        List<List<TimeSliceChain>> shards = new TimeSliceChainPlanner(
                        planning, restarts, declaration.taskRows(planning.blockRows()), clock, keys)
                .of(input, arrival);
        Map<TimeSliceChain, List<ReplayEvents.Result>> results =
                replay(planning, shards.stream().flatMap(List::stream).toList());
        List<Part> parts = new ArrayList<>();
        for (List<TimeSliceChain> shard : shards) {
            long before = 0;
            for (TimeSliceChain chain : shard) {
                for (ReplayEvents.Result result : requireNonNull(results.get(chain))) {
                    parts.addAll(parts(planning, result.block(), before));
                    before += result.block().rows();
                }
            }
        }
        return new PlannedTable(schema, parts, keys.isEmpty() ? PlannedTable.Layout.SORTED : PlannedTable.Layout.FIXED);
    }

    /** Each stage takes every chain one slice further. */
    private Map<TimeSliceChain, List<ReplayEvents.Result>> replay(PlanningContext planning, List<TimeSliceChain> chains) {
        Map<TimeSliceChain, List<ReplayEvents.Result>> results = new HashMap<>();
        chains.forEach(chain -> results.put(chain, new ArrayList<>()));
        int rounds =
                chains.stream().mapToInt(chain -> chain.slices().size()).max().orElse(0);
        for (int round = 1; round <= rounds; round++) {
            int least = round;
            List<TimeSliceChain> going = chains.stream()
                    .filter(chain -> chain.slices().size() >= least)
                    .toList();
            List<ReplayEvents.Result> done = planning.run(
                    round == 1 ? "replay" : "replay, block " + round,
                    going,
                    chain -> next(chain, requireNonNull(results.get(chain))));
            for (int i = 0; i < going.size(); i++) {
                requireNonNull(results.get(going.get(i))).add(done.get(i));
            }
        }
        return results;
    }

    private ReplayEvents next(TimeSliceChain chain, List<ReplayEvents.Result> done) {
        Part slice = chain.slices().get(done.size());
        return new ReplayEvents(
                stream,
                declaration,
                envelope,
                arrival.orElse(null),
                restarts,
                slice.query(),
                chain.tiesAreInOrder(),
                chain.emitFrom(),
                done.isEmpty() ? null : done.get(done.size() - 1).states(),
                // With all history, the last slice is followed by tomorrow's.
                restarts.period() == 0 || done.size() + 1 < chain.slices().size(),
                slice.rows());
    }

    /** @param before the events that the block's shard of keys emitted in earlier blocks */
    private List<Part> parts(PlanningContext planning, WrittenFile block, long before) {
        List<Column> columns = schema.columns();
        String items = Blocks.restored(columns) + ", " + ExpressionProbe.ROW.as("file_row_number + " + before);
        List<PassThroughColumn> emittedKeys = columns.subList(0, keys.size()).stream()
                .map(key -> PassThroughColumn.of(key, planning.times()))
                .toList();
        String source = Sql.text("the events of " + stream.name() + (keys.isEmpty() ? "" : " for ")) + " || "
                + InheritedColumns.keyText(emittedKeys);
        return Blocks.cut(
                Blocks.rowGroups(block.rows()),
                planning.blockRows(),
                (first, rows) -> new Part(
                        Blocks.select(items, block.file(), first, rows)
                                .select(List.of(
                                        Column.list(columns),
                                        ExpressionProbe.FILE.as(source),
                                        ExpressionProbe.ROW.sql())),
                        rows));
    }
}
