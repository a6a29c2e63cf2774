package dev.millrace.internal.report;

import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.pipeline.PipelineSpec;
import dev.millrace.internal.pipeline.TableSpec;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.step.insights.InsightsStep;
import dev.millrace.result.StepNote;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a report may show. With insights it shows no value of any table: another may read the same files, and the insights
 * themselves hold each subject's own figures, and peer figures that the ledger may not have recorded.
 */
public record RedactionPolicy(PipelineSpec pipeline) {
    public boolean isConfidential() {
        return pipeline.tables().stream()
                .flatMap(table -> table.steps().stream())
                .anyMatch(named -> named.step() instanceof InsightsStep);
    }

    /** An error may quote a row. */
    public String error(@Nullable String message) {
        return isConfidential()
                ? "The message is left out, as it may quote a row. 'millrace run' prints it."
                : String.valueOf(message);
    }

    /** Words that may name a file, whose path may name a subject. */
    public String detail(String words) {
        return isConfidential() ? "" : words;
    }

    /**
     * The size of a table that a step has filtered or grouped may be one subject's figure, or a withheld total. So may
     * that of rows from a database, whose query or view can do the same.
     */
    boolean mayCount(String table) {
        TableSpec spec = pipeline.table(table);
        return !isConfidential()
                || spec.steps().stream()
                        .map(TableSpec.NamedStep::step)
                        .filter(step -> !step.keepsCounts())
                        .reduce((earlier, later) -> later)
                        .map(InsightsStep.class::isInstance)
                        .orElseGet(() -> spec.from()
                                .map(parent -> mayCount(parent.value()))
                                .orElse(spec.read().isPresent()));
    }

    /** With insights, only the rows of whole files: a step sees rows that others may have filtered. */
    Optional<RowCounts> rowCounts(BoundPipeline.Source source) {
        return isConfidential()
                ? pipeline.table(source.name())
                        .read()
                        .map(files -> source.counters().get(0).get())
                : Optional.of(source.rowCounts());
    }

    boolean mayShow(StepNote remark) {
        return !isConfidential() || remark.topic().equals(InsightsStep.NOTE_TOPIC);
    }
}
