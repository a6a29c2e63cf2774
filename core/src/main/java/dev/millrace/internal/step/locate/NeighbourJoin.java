package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A {@code near} that may give a row several times. Tasks store only how often each row comes and the numbers of its shapes.
 * Whichever task needs the rows repeats them, and joins the columns that are taken by position.
 *
 * @param nearest the same step if it took only the nearest shape
 */
record NeighbourJoin(NearStep step, SpatialJoin nearest) implements BoundStep {
    private static final Column REPEATS = new Column(Sql.RESERVED + "repeats", SqlType.INTEGER);
    private static final Column PLACE = new Column(Sql.RESERVED + "place", SqlType.INTEGER);

    /** A task may always make this many rows for each point before the limit has been checked. */
    private static final int MIN_ALLOWANCE = 4;

    /** A part of the output has about this many times the rows of a block, at most. */
    private static final int BLOCKS_IN_PART = 4;

    /** Some rows of a part of the input, with what was found for them. */
    private record Piece(Part input, FindNeighbours.Run run, boolean isWhole) {}

    @Override
    public Schema schema() {
        return nearest.schema().withOrder(order().order());
    }

    /** A row's copies take its place in the order, nearest shape first. */
    private RowOrder.Changed order() {
        return RowOrder.apartFromValues(nearest.input()).then(SqlType.INTEGER, PLACE.sql());
    }

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable unstored) {
        SpatialJoinLayer layer = nearest.layers().get(0);
        planning.prefetch(layer.layer());
        PlannedTable rows = Blocks.withStableOrder(planning, unstored);
        SpatialJoin.Prepared prepared = nearest.prepare(planning).get(0);
        List<FindNeighbours.Result> results = find(planning, rows, prepared.search());
        layer.report(planning, nearest.points(), MatchCounts.sum(Lists.map(results, FindNeighbours.Result::counts)));
        layer.reportWinding(planning, prepared.straight());

        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            List<FindNeighbours.Run> runs = results.get(i).runs();
            for (FindNeighbours.Run run : runs) {
                pieces.add(new Piece(rows.parts().get(i), run, runs.size() == 1));
            }
        }
        boolean staysSorted =
                rows.layout() == PlannedTable.Layout.SORTED && schema().order().hasOrigin();
        return new PlannedTable(
                schema(),
                take(planning, pieces, prepared.values()),
                staysSorted ? PlannedTable.Layout.SORTED : PlannedTable.Layout.STABLE);
    }

    /** Only a part whose points give more than their share of the limit is counted before its rows are made. */
    private List<FindNeighbours.Result> find(PlanningContext planning, PlannedTable rows, LayerSearch search) {
        long runRows = BLOCKS_IN_PART * planning.blockRows();
        BiFunction<Part, Integer, FindNeighbours> task = (part, allowance) ->
                new FindNeighbours(nearest.pointsOf(part), search, allowance, runRows, part.rows());
        int allowance = allowance(rows.rows(), search);
        List<FindNeighbours.Result> first = planning.run("near", rows.parts(), part -> task.apply(part, allowance));
        List<Part> unfinished =
                Lists.indexedWhere(first.size(), i -> !first.get(i).isComplete(), rows.parts()::get);
        checkSize(planning, search, Lists.filter(first, FindNeighbours.Result::isComplete), unfinished);
        Iterator<FindNeighbours.Result> second = planning.run(
                        "near, in full", unfinished, part -> task.apply(part, Integer.MAX_VALUE))
                .iterator();
        return Lists.map(first, result -> result.isComplete() ? result : second.next());
    }

    /** Each point's share of the limit, as a power of two, so that tasks keep their keys while the table grows. */
    private int allowance(long points, LayerSearch search) {
        long share = step.maxRows() / Math.max(1, points);
        return share >= Math.min(step.k(), search.shapes())
                ? Integer.MAX_VALUE
                : Math.max(MIN_ALLOWANCE, Integer.highestOneBit((int) share));
    }

    /**
     * As in a join, only the rows of points that match several times count towards the limit. Parts are counted in rounds that
     * double, so the time that a refusal takes goes by the limit, however large the table is.
     */
    private void checkSize(
            PlanningContext planning, LayerSearch search, List<FindNeighbours.Result> found, List<Part> unfinished) {
        SourceText layer = step.match().layer();
        long enough = Math.max(step.maxRows(), JoinDistribution.DEFAULT_MAX_ROWS);
        long rows =
                found.stream().mapToLong(FindNeighbours.Result::repeatedRows).sum();
        for (int first = 0, end; first < unfinished.size(); first = end) {
            if (rows > enough) {
                throw CountNeighbours.farTooMany(layer, enough);
            }
            end = Math.min(unfinished.size(), Math.max(2, 2 * first));
            List<CountNeighbours.Result> counted = planning.run(
                    "count the matches",
                    unfinished.subList(first, end),
                    part -> new CountNeighbours(nearest.pointsOf(part), search, enough, layer, part.rows()));
            rows += counted.stream()
                    .mapToLong(CountNeighbours.Result::repeatedRows)
                    .sum();
        }
        if (rows > step.maxRows()) {
            throw CountNeighbours.tooMany(
                    layer, "%,d rows from points that have several shapes, and the limit is %,d", rows, step.maxRows());
        }
    }

    private List<Part> take(PlanningContext planning, List<Piece> pieces, LayerValues values) {
        List<TakeColumns> tasks = Lists.flatMap(
                Lists.map(pieces, Piece::run),
                run -> List.of(
                        new TakeColumns(
                                run.repeats(), List.of(TakeColumns.Source.ofNumbers(0, run.mostRepeats())), List.of()),
                        new TakeColumns(run.numbers(), values.sources(), List.of())));
        List<WrittenFile> blocks = planning.run("take", tasks, task -> task);
        return Lists.indexed(pieces.size(), i -> {
            Piece piece = pieces.get(i);
            WrittenFile taken = blocks.get(2 * i + 1);
            Query rows = LayerValues.addTo(repeated(piece, blocks.get(2 * i)), taken, List.of(values), schema());
            return new Part(rows, taken.rows(), piece.isWhole() ? piece.input().origin() : "");
        });
    }

    /** Each row of a piece as often as it has shapes. The place of the shape goes into the order, so the nearest comes first. */
    private Query repeated(Piece piece, WrittenFile repeats) {
        ShapeNumbers range = piece.run().repeats();
        Query whole = piece.input().query();
        Query rows = piece.isWhole()
                ? whole
                : Query.of("SELECT * FROM ({}) LIMIT {} OFFSET {}", whole, range.rows(), range.first());
        Schema input = nearest.input();
        RowOrder.Changed order = order();
        // A slice of one list costs less than a range for each row.
        String places = "(range(" + piece.run().mostRepeats() + ")::INTEGER[])";
        return rows.beside(Blocks.scan(repeats, List.of(REPEATS)).query())
                .unnest(Column.list(input.physicalColumns()) + ", "
                        + PLACE.as("unnest(" + places + "[1:" + REPEATS.sql() + "])"))
                .project(SelectList.of(input.withOrder(order.order()).physicalColumns(), order.computed()));
    }

    @Override
    public List<String> reads() {
        return nearest.reads();
    }

    @Override
    public List<Column> columnsTaken(BoundTable other) {
        return nearest.columnsTaken(other);
    }

    /** How often a row comes depends on its point and on the layer's shapes. */
    @Override
    public Lineage trace(Lineage before, Function<BoundTable, Lineage> tables) {
        return nearest.trace(before, tables)
                .chosenBy(nearest.marksOfMatch(nearest.layers().get(0), before, tables));
    }
}
