package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.GroupPartitioner;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.step.models.GroupFitter.Outcome;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.model.FitScores;
import dev.millrace.kernels.model.ThinPlateCache;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Fits each of some whole groups, and writes a row for each. */
record FitGroups(GroupFitter fitter, WholeGroups rows, List<Column> columns) implements Task<FitGroups.Result> {
    record Result(WrittenFile block, long failed) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        WholeGroups.Loaded loaded = rows.load(context, fitter.inputs());
        ThinPlateCache cache = context.cached(ThinPlateCache.class, ThinPlateCache.class, ThinPlateCache::new);
        Outcome[] fitted = new Outcome[loaded.byGroup().parts()];
        context.forEach(
                fitted.length,
                group -> fitted[group] =
                        fitter.fit(loaded.inputs(), loaded.byGroup().members(group), cache));
        List<Outcome> outcomes = List.of(fitted);
        loaded.inputs().recycle();
        WrittenFile block = Blocks.write(
                context, outputs(outcomes), columns, computed -> loaded.keys().beside(computed));
        long failed =
                outcomes.stream().filter(outcome -> outcome.error() != null).count();
        return new Result(block, failed);
    }

    private static Batch outputs(List<Outcome> outcomes) {
        List<ColumnVector> vectors = new ArrayList<>(List.of(
                ColumnVector.of(FitColumns.ROWS, Lists.map(outcomes, Outcome::rows)),
                ColumnVector.of(FitColumns.MODEL, Lists.map(outcomes, Outcome::model)),
                ColumnVector.of(FitColumns.ERROR, Lists.map(outcomes, Outcome::error))));
        List<FitScores> scores = Lists.map(outcomes, Outcome::scores);
        FitColumns.SCORES.forEach(score -> vectors.add(ColumnVector.ofFinite(score.column(), scores, score.value())));
        return Batch.of(vectors);
    }

    @Override
    public long weight() {
        return rows.rows();
    }

    @Override
    public long heapBytes() {
        return GroupPartitioner.heapBytes(weight(), fitter.heapColumns());
    }
}
