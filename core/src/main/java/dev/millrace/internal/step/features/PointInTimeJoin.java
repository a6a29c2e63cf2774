package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.AuditCutOffContext;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.LabelContext;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Adds features and labels to query rows, as of the time of each row. Neighbouring steps fuse into one join, in which
 * all the aggregates over one table by one key share a scan and a sort.
 */
record PointInTimeJoin(Schema input, TimeColumn timeColumn, List<FeatureRequest> requests, List<String> lastFeatures)
        implements BoundStep {
    @Override
    public Schema schema() {
        return input.plus(Lists.map(requests, FeatureRequest::column))
                .withLabelContext(input.labelContext()
                        .withLastFeatures(lastFeatures)
                        .withFeatureColumns(featureColumns())
                        .withOwnLabels(labels()));
    }

    private Map<String, LabelContext.FeatureUse> featureColumns() {
        Map<String, LabelContext.FeatureUse> columns = new HashMap<>();
        for (FeatureRequest one : Lists.filter(requests, request -> !request.isLabel())) {
            columns.put(
                    Sql.fold(one.column().name()),
                    new LabelContext.FeatureUse(one.feature().name(), one.renamedKeys()));
        }
        return columns;
    }

    private List<LabelSpan> labels() {
        return requests.stream().flatMap(one -> one.label().stream()).toList();
    }

    @Override
    public Optional<BoundStep> fuse(BoundStep next) {
        if (!(next instanceof PointInTimeJoin other)) {
            return Optional.empty();
        }
        boolean readsOurInput =
                input.columns().containsAll(Lists.flatMap(other.requests(), FeatureRequest::queryColumns));
        List<FeatureRequest> both = Lists.concat(requests, other.requests());
        return readsOurInput
                ? Optional.of(new PointInTimeJoin(input, timeColumn, both, other.lastFeatures()))
                : Optional.empty();
    }

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
        return plan(planning, rows, OptionalLong.empty());
    }

    @Override
    public List<String> reads() {
        return Lists.distinct(Lists.map(requests, FeatureRequest::reads));
    }

    @Override
    public List<Column> columnsRead(PlanningContext planning, Schema rows) {
        return Lists.plus(Lists.flatMap(requests, FeatureRequest::queryColumns), timeColumn.column());
    }

    @Override
    public Lineage trace(Lineage queryRows, Function<BoundTable, Lineage> tables) {
        Lineage lineage = queryRows;
        for (FeatureRequest one : requests) {
            lineage = one.trace(lineage, timeColumn.column(), tables);
        }
        return lineage;
    }

    /** Features and labels read their tables as of different times. It keeps the same rows as a full run. */
    @Override
    public PlannedTable replan(PlanningContext planning, PlannedTable rows, AuditCutOffContext asOf) {
        PlannedTable table = rows;
        for (boolean labels : List.of(false, true)) {
            List<FeatureRequest> some = Lists.filter(requests, one -> one.isLabel() == labels);
            if (!some.isEmpty()) {
                PointInTimeJoin part = new PointInTimeJoin(table.schema(), timeColumn, some, lastFeatures);
                table = part.plan(
                        labels ? asOf.forLabels().within("labels") : asOf.forFeatures(),
                        table,
                        OptionalLong.empty(),
                        (queryRows, extents) -> KnownLabelFilter.of(asOf.whole(), part.labels(), timeColumn));
            }
        }
        return table.map(schema(), query -> query.select(Column.list(schema().physicalColumns())));
    }

    /** @param end how far endless series must go; by default, as far as the query rows need */
    PlannedTable plan(PlanningContext planning, PlannedTable rows, OptionalLong end) {
        return plan(planning, rows, end, (queryRows, extents) -> {
            labels().forEach(label -> planning.keepRowsBefore(label, queryRows));
            KnownLabelFilter filter = KnownLabelFilter.of(planning, labels(), timeColumn);
            filter.report(planning, queryRows, extents);
            return filter;
        });
    }

    /** Adds the columns and drops no row, whether or not its labels are known. */
    PlannedTable planForAllRows(PlanningContext planning, PlannedTable rows) {
        KnownLabelFilter keepsAll = new KnownLabelFilter(List.of(), timeColumn);
        return plan(planning, rows, OptionalLong.empty(), (queryRows, extents) -> keepsAll);
    }

    /** @param filterOf decides which labels are known, given the query rows and their extents */
    private PlannedTable plan(
            PlanningContext planning,
            PlannedTable rows,
            OptionalLong end,
            BiFunction<PlannedTable, List<TimeExtent>, KnownLabelFilter> filterOf) {
        FeatureProjection values = new FeatureProjection(requests, planning.times());
        requests.forEach(one -> one.feature().tables().forEach(table -> planning.prefetch(table.table())));
        // Results go back to their rows by position.
        PlannedTable queryRows = Blocks.withStableOrder(planning, rows);
        List<TimeExtent> extents = timeColumn.index(planning, queryRows, bounds -> true);
        long furthest = end.orElseGet(() -> furthest(extents));
        TimeIndexedParts indexed = new TimeIndexedParts(queryRows.parts(), extents);
        List<EventScanGroup> groups = values.groups();
        List<List<Query>> results = planning.inParallel(
                groups, group -> group.evaluate(planning.within(label(group, groups)), indexed, timeColumn, furthest));
        KnownLabelFilter filter = filterOf.apply(queryRows, extents);
        SelectList carried = SelectList.of(schema().physicalColumns());
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < extents.size(); i++) {
            int index = i;
            TimeExtent extent = extents.get(i);
            Part part = queryRows.parts().get(i);
            if (extent.rows() + extent.untimed() > 0) {
                Query times = part.query().select(TimeExtent.TIME.as(timeColumn.nanos()));
                Query added = values.of(times, Lists.map(results, group -> group.get(index)));
                Query joined = part.query().beside(added).project(carried);
                parts.add(new Part(filter.keepKnown(joined, extent), extent.rows() + extent.untimed(), part.origin()));
            }
        }

        return new PlannedTable(schema(), parts, queryRows.layoutAs(schema()));
    }

    private long furthest(List<TimeExtent> extents) {
        return extents.stream()
                .filter(extent -> extent.rows() > 0)
                .flatMap(extent -> requests.stream().map(one -> one.furthest().from(extent.span(), timeColumn.zone())))
                .mapToLong(Interval::last)
                .max()
                .orElse(Long.MIN_VALUE);
    }

    private static String label(EventScanGroup group, List<EventScanGroup> all) {
        long namesakes = all.subList(0, group.number()).stream()
                .filter(other -> other.label().equals(group.label()))
                .count();
        return namesakes == 0 ? group.label() : group.label() + " (" + (namesakes + 1) + ")";
    }
}
