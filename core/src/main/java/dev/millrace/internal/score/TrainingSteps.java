package dev.millrace.internal.score;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.pipeline.CheckedStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.step.features.FeaturesStep;
import dev.millrace.internal.step.features.GridStep;
import dev.millrace.internal.step.features.LabelStep;
import dev.millrace.internal.step.features.SplitStep;
import dev.millrace.internal.step.locate.LocateStep;
import dev.millrace.internal.step.locate.NearStep;
import dev.millrace.internal.step.map.MapStep;
import dev.millrace.internal.step.models.PredictStep;
import dev.millrace.internal.step.verbs.Arrange;
import dev.millrace.internal.step.verbs.Drop;
import dev.millrace.internal.step.verbs.Filter;
import dev.millrace.internal.step.verbs.GroupBy;
import dev.millrace.internal.step.verbs.JoinStep;
import dev.millrace.internal.step.verbs.Mutate;
import dev.millrace.internal.step.verbs.Rename;
import dev.millrace.internal.step.verbs.Select;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The steps that make a table, with those of the tables that it is {@code from}, cut where scoring starts.
 *
 * @param before those that make the training rows, which new rows replace
 * @param after those from the first {@code features} on
 */
record TrainingSteps(List<CheckedStep> before, List<CheckedStep> after) {
    /**
     * Scoring starts at the table's first {@code features}. It starts earlier, in a table that this one is from, if all
     * the steps since that table's first {@code features} can be scored.
     */
    static TrainingSteps of(BoundPipeline pipeline, BoundTable table, SourceText name) {
        List<CheckedStep> all = new ArrayList<>();
        List<Integer> fromEnd = new ArrayList<>();
        for (BoundTable one = table; one != null; one = one.from().orElse(null)) {
            List<CheckedStep> own = pipeline.stepsOf(one);
            all.addAll(0, own);
            Lists.indicesWhere(own.size(), i -> own.get(i).written() instanceof FeaturesStep).stream()
                    .findFirst()
                    .ifPresent(first -> fromEnd.add(all.size() - first));
        }
        if (fromEnd.isEmpty()) {
            throw name.mistake("'" + name + "' has no step 'features', so there is nothing to score or serve."
                    + " Name the training table.");
        }
        int start = all.size() - fromEnd.get(0);
        for (int distance : fromEnd) {
            int earlier = all.size() - distance;
            if (all.subList(earlier, start).stream().allMatch(TrainingSteps::keepsRowsApart)) {
                start = earlier;
            }
        }
        return new TrainingSteps(List.copyOf(all.subList(0, start)), List.copyOf(all.subList(start, all.size())));
    }

    /**
     * The same steps, cut just after a {@code grid} if the training rows are one, so that what is joined to its keys is
     * there for new rows too. A filter on its time is left out, as it only chose the instants to train on.
     */
    Optional<TrainingSteps> sinceGrid() {
        int start = before.size();
        while (start > 0 && keepsRowsApart(before.get(start - 1))) {
            start--;
        }
        if (start == 0 || !(before.get(start - 1).written() instanceof GridStep)) {
            return Optional.empty();
        }
        Optional<SourceText> time = rows().roles().time();
        if (!time.equals(before.get(start - 1).input().roles().time())
                || before.subList(start, before.size()).stream().anyMatch(step -> assigns(step, time.orElseThrow()))) {
            // The features would be taken at another instant than the one that is asked for.
            return Optional.empty();
        }
        List<CheckedStep> between = Lists.filter(before.subList(start, before.size()), step -> !filtersTime(step));
        return Optional.of(new TrainingSteps(before.subList(0, start), Lists.concat(between, after)));
    }

    private static boolean assigns(CheckedStep step, SourceText column) {
        return step.written() instanceof Mutate mutate
                && mutate.assignments().stream()
                        .anyMatch(one -> Sql.sameName(one.name().value(), column.value()));
    }

    private static boolean filtersTime(CheckedStep step) {
        Predicate<String> isRead = step.bound().needs(name -> false);
        return step.written() instanceof Filter
                && step.input()
                        .roles()
                        .time()
                        .filter(time -> isRead.test(time.value()))
                        .isPresent();
    }

    private static boolean keepsRowsApart(CheckedStep step) {
        return isLeftOut(step) || kind(step).isPresent();
    }

    /** The schema of the rows that the first features are added to. */
    Schema rows() {
        return after.get(0).input();
    }

    /** Labels and splits are only for training. Order and groups change no row's values in a step that can be scored. */
    static boolean isLeftOut(CheckedStep step) {
        Step written = step.written();
        return written instanceof LabelStep
                || written instanceof SplitStep
                || written instanceof Arrange
                || written instanceof GroupBy;
    }

    /** The kind of a step that takes each row alone. Any other has none. */
    static Optional<ScoringStep.Kind> kind(CheckedStep step) {
        Step written = step.written();
        if (written instanceof FeaturesStep) {
            return Optional.of(ScoringStep.Kind.FEATURES);
        }
        if (written instanceof JoinStep join) {
            boolean addsRows = join.how() == JoinStep.How.RIGHT || join.how() == JoinStep.How.FULL;
            return Optional.of(ScoringStep.Kind.JOIN)
                    .filter(kind -> !addsRows && !TableDependencies.readsTimedTable(step.bound()));
        }
        if (written instanceof LocateStep || (written instanceof NearStep near && !near.repeatsRows())) {
            return Optional.of(ScoringStep.Kind.LOCATE);
        }
        if (written instanceof MapStep) {
            return Optional.of(ScoringStep.Kind.MAP);
        }
        if (written instanceof PredictStep) {
            return Optional.of(ScoringStep.Kind.PREDICT);
        }
        boolean isPlain = written instanceof Select
                || written instanceof Drop
                || written instanceof Rename
                || written instanceof Mutate
                || written instanceof Filter;
        return Optional.of(ScoringStep.Kind.ROW_WISE)
                .filter(kind -> isPlain && step.bound().isRowWise());
    }

    /** The error for a step that has no {@link #kind}. */
    static MillraceException refusal(CheckedStep step) {
        String opening = "the step '" + step.verb() + "' cannot be scored or served, as ";
        if (step.written() instanceof JoinStep join) {
            return step.verb()
                    .mistake(opening
                            + (TableDependencies.readsTimedTable(step.bound())
                                    ? "'" + join.with()
                                            + "' has a 'time'. Take its columns with a feature, which sees only what was known."
                                    : "it adds rows that nobody asked for. Use 'how: left'."));
        }
        if (step.written() instanceof NearStep) {
            return step.verb()
                    .mistake(
                            opening
                                    + "it may give a row several times. Use 'k: 1', or move it to a table that is 'from' this one.");
        }
        boolean isExpression = step.written() instanceof Mutate || step.written() instanceof Filter;
        return step.verb()
                .mistake(opening
                        + (isExpression
                                ? "its aggregate or window function reads other rows. Make that a feature, or move the step"
                                : "it does not take each row alone. Move it")
                        + " to a table that is 'from' this one.");
    }

    /** The folded names of the columns of {@link #rows} that are labels or splits, or are computed from one. */
    Set<String> labelsOfRows() {
        Lineage lineage = Lineage.NONE;
        for (CheckedStep step : before) {
            lineage = step.bound().trace(lineage, table -> Lineage.NONE);
            if (step.written() instanceof SplitStep) {
                for (Column column : added(step)) {
                    lineage = lineage.withLabel(column.name(), Set.of());
                }
            }
        }
        Set<String> labels = new HashSet<>();
        for (Column column : rows().columns()) {
            if (lineage.hasLabels(column.name())) {
                labels.add(Sql.fold(column.name()));
            }
        }
        return labels;
    }

    /** The columns that a step adds. */
    static List<Column> added(CheckedStep step) {
        return Lists.filter(
                step.bound().schema().columns(), column -> !step.input().has(column.name()));
    }
}
