package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.AuditCutOffContext;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.InstantLiteral;
import dev.millrace.internal.plan.LabelLookahead;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.LineageAwareStep;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The step {@code split}: marks each row as train, validation or test, and purges those whose labels reach into the next set. */
public record SplitStep(Optional<InstantLiteral> validation, InstantLiteral test, SourceLocation place)
        implements LineageAwareStep {
    private static final Column PART = new Column("split", SqlType.TEXT);

    public static SplitStep read(YamlNode node) {
        YamlFields fields = node.fields(List.of("validation", "test"));
        Optional<InstantLiteral> validation = fields.optional("validation", InstantLiteral::read);
        return new SplitStep(validation, fields.required("test", InstantLiteral::read), node.place());
    }

    @Override
    public BoundStep bind(BindingScope scope, BoundTable rows) {
        Schema input = rows.schema();
        long testStart = test.nanos(scope.times());
        long trainEnd = validation.map(start -> start.nanos(scope.times())).orElse(testStart);
        if (validation.isPresent() && trainEnd >= testStart) {
            scope.mistakes().add(place, "'validation' must start before 'test'.");
        }
        if (input.has(PART.name())) {
            throw MillraceException.mistake(place, "there is already a column 'split'. Rename or drop it first.");
        }
        TimeColumn timeColumn = TimeColumn.of(input, "this table", place, scope.times());
        checkLabels(rows);
        Schema output =
                input.plus(List.of(PART)).withLabelContext(input.labelContext().afterSplit());
        return new Bound(output, timeColumn, trainEnd, testStart);
    }

    /** Rows are purged by their own time and the lookaheads, which say nothing of a label that was made for another time. */
    private void checkLabels(BoundTable rows) {
        Lineage lineage = ExpressionLineage.trace(rows);
        for (String name : Column.names(rows.schema().columns())) {
            if (lineage.of(name).contains(Lineage.Label.OF_ANOTHER_TIME)) {
                throw MillraceException.mistake(
                        place,
                        "'" + name
                                + "' is made of labels of other times than its row's, so 'split' cannot tell how far it looks."
                                + " If the time has changed, change it before the label."
                                + " If it is a weight, a scale or a mean, compute it after 'split', from the training rows."
                                + " If it is another input, make it a feature with a 'lag' as long as the lookahead. If it is a label, say how"
                                + " far it looks: label: {value: " + name + ", as: " + name + ", lookahead: ...}.");
            }
        }
    }

    private record Bound(Schema schema, TimeColumn timeColumn, long trainEnd, long testStart) implements BoundStep {
        @Override
        public boolean readsOrder() {
            return false;
        }

        @Override
        public PlannedTable plan(PlanningContext planning, PlannedTable input) {
            String time = timeColumn.nanos();
            String part = "CASE WHEN " + time + " < " + Sql.bigint(trainEnd) + " THEN 'train' WHEN " + time + " < "
                    + Sql.bigint(testStart) + " THEN 'validation' WHEN " + time + " IS NOT NULL THEN 'test' END";
            String kept = "CASE " + PART.sql() + " WHEN 'train' THEN " + endsBefore(planning, trainEnd)
                    + " WHEN 'validation' THEN " + endsBefore(planning, testStart) + " ELSE true END";
            String columns = Column.list(schema.physicalColumns());
            UnaryOperator<Query> split =
                    rows -> rows.select("*, " + PART.as(part)).where(kept).select(columns);
            return new RowWiseStep(schema, split, name -> true, true).plan(input);
        }

        /** Uses the whole tables, on which the wait of a label depends, so that it keeps the same rows as a full run. */
        @Override
        public PlannedTable replan(PlanningContext planning, PlannedTable input, AuditCutOffContext asOf) {
            return plan(asOf.whole(), input);
        }

        @Override
        public boolean isRowWise() {
            return true;
        }

        @Override
        public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
            return input.with(PART.name(), input.of(timeColumn.column().name()));
        }

        private String endsBefore(PlanningContext planning, long instant) {
            List<LabelLookahead> labels = schema.labelContext().labels();
            List<String> reaches = Lists.map(labels, label -> label.reaches(planning, timeColumn.nanos(), instant));
            return "true" + Lists.join(Lists.distinct(reaches), "", sql -> " AND NOT " + sql);
        }
    }
}
