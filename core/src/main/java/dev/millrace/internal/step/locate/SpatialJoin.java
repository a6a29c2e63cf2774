package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.FileRows;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.StoredColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Neighbouring steps that give the same points one shape each, and share one pass over them. That pass reads only the
 * coordinates, and stores only the number of each point's shape, with any distance. A second stage turns the numbers into the
 * columns that are taken, and whichever task needs the rows joins those back by position.
 */
record SpatialJoin(Schema input, PointColumns points, List<SpatialJoinLayer> layers) implements BoundStep {
    record Prepared(LayerSearch search, LayerValues values, List<LayerShapes.Ring> straight) {}

    @Override
    public Schema schema() {
        return input.plus(Lists.flatMap(layers, SpatialJoinLayer::added));
    }

    @Override
    public Optional<BoundStep> fuse(BoundStep next) {
        return next instanceof SpatialJoin other && other.points().columns().equals(points.columns())
                ? Optional.of(new SpatialJoin(input, points, Lists.concat(layers, other.layers())))
                : Optional.empty();
    }

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable unstored) {
        layers.forEach(layer -> planning.prefetch(layer.layer()));
        PlannedTable rows = Blocks.withStableOrder(planning, unstored);
        List<Prepared> prepared = prepare(planning);
        List<LocatePoints.Result> results = locate(planning, rows, prepared);
        for (int i = 0; i < layers.size(); i++) {
            int layer = i;
            layers.get(i)
                    .report(
                            planning,
                            points,
                            MatchCounts.sum(
                                    Lists.map(results, result -> result.counts().get(layer))));
            layers.get(i).reportWinding(planning, prepared.get(i).straight());
        }
        return new PlannedTable(schema(), take(planning, rows, results, prepared), rows.layoutAs(schema()));
    }

    /**
     * For each layer of polygons that something is taken from, where {@code locate} put these points.
     *
     * @param planning goes through the same stages as {@link #plan}
     * @param extra runs a stage that the step itself does not
     */
    List<LocatedPoints> located(PlanningContext planning, PlanningContext extra, PlannedTable unstored) {
        if (layers.stream().noneMatch(SpatialJoinLayer::isMapped)) {
            return List.of();
        }
        PlannedTable rows = Blocks.withStableOrder(planning, unstored);
        List<Prepared> prepared = prepare(planning);
        List<TakeColumns.Source> sources = Lists.indexed(
                layers.size(),
                i -> TakeColumns.Source.ofNumbers(i, prepared.get(i).search().shapes()));
        List<WrittenFile> blocks = extra.run(
                "polygons",
                locate(planning, rows, prepared),
                result -> new TakeColumns(result.numbers(), sources, List.of()));
        List<Column> columns = Lists.indexed(layers.size(), LayerValues::numberColumn);
        List<Part> numbers = Lists.map(blocks, block -> Blocks.scan(block, columns));
        return Lists.indexedWhere(layers.size(), i -> layers.get(i).isMapped(), i -> {
            boolean hasStraightLongEdges = !prepared.get(i).straight().isEmpty();
            return layers.get(i).located(planning, numbers, columns.get(i), hasStraightLongEdges);
        });
    }

    List<Prepared> prepare(PlanningContext planning) {
        return planning.inParallel(Lists.indexed(layers.size(), i -> i), i -> {
            SpatialJoinLayer layer = layers.get(i);
            PlanningContext named = planning.within(layer.layer().name());
            SpatialJoinLayer.Indexed indexed = layer.index(named);
            LayerSearch search = indexed.search();
            return new Prepared(search, LayerValues.store(named, layer, i, search.shapes()), indexed.straight());
        });
    }

    PartPoints pointsOf(Part part) {
        return PartPoints.of(part, input, points);
    }

    private List<LocatePoints.Result> locate(PlanningContext planning, PlannedTable rows, List<Prepared> prepared) {
        List<LayerSearch> searches = Lists.map(prepared, Prepared::search);
        return planning.run(
                layers.get(0).step().verb(),
                rows.parts(),
                part -> new LocatePoints(pointsOf(part), searches, part.rows()));
    }

    private List<Part> take(
            PlanningContext planning, PlannedTable rows, List<LocatePoints.Result> results, List<Prepared> prepared) {
        List<LayerValues> values = Lists.map(prepared, Prepared::values);
        List<TakeColumns.Source> sources = Lists.flatMap(values, LayerValues::sources);
        List<TakeColumns> tasks = Lists.zip(
                rows.parts(), results, (part, result) -> new TakeColumns(result.numbers(), sources, storedIn(part)));
        List<WrittenFile> blocks = planning.run("take", tasks, task -> task);
        return Lists.zip(
                rows.parts(),
                blocks,
                (part, block) -> new Part(
                        LayerValues.addTo(part.query(), block, values, schema()),
                        block.rows(),
                        part.origin(),
                        part.times()));
    }

    /** The ranges of Parquet files from which an output could copy some column of a part. */
    private List<FileRows> storedIn(Part part) {
        Map<String, StoredColumn> stored = StoredColumn.in(part.query());
        return input.columns().stream()
                .flatMap(column -> Stream.ofNullable(stored.get(Sql.fold(column.name()))))
                .findFirst()
                .map(column -> Lists.map(column.ranges(), range -> range.scan().rows()))
                .orElse(List.of());
    }

    @Override
    public Optional<LiveRows> live(PlanningContext planning, LiveRows rows) {
        return Optional.of(new LiveSpatialJoin(this, planning, rows).rows());
    }

    @Override
    public List<String> reads() {
        return layers.stream().map(layer -> layer.layer().name()).distinct().toList();
    }

    @Override
    public List<Column> columnsTaken(BoundTable other) {
        return Lists.flatMap(
                Lists.filter(layers, layer -> layer.layer().name().equals(other.name())),
                layer -> layer.taken().values());
    }

    @Override
    public List<Column> columnsRead(PlanningContext planning, Schema rows) {
        return points.columns();
    }

    @Override
    public Lineage trace(Lineage before, Function<BoundTable, Lineage> tables) {
        Lineage lineage = before;
        for (SpatialJoinLayer layer : layers) {
            Set<Lineage.Mark> match = marksOfMatch(layer, before, tables);
            for (Column column : layer.added()) {
                Column source = layer.taken().getOrDefault(column, layer.geometry());
                Set<Lineage.Mark> ofValue = tables.apply(layer.layer()).across(List.of(source.name()));
                lineage = lineage.with(column.name(), Lineage.union(match, ofValue));
            }
        }
        return lineage;
    }

    /** What decides which shapes a row gets. */
    Set<Lineage.Mark> marksOfMatch(SpatialJoinLayer layer, Lineage before, Function<BoundTable, Lineage> tables) {
        return Lineage.union(
                before.of(Column.names(points.columns())),
                tables.apply(layer.layer()).across(List.of(layer.geometry().name())));
    }
}
