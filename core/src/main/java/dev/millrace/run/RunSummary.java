package dev.millrace.run;

import java.util.List;
import java.util.Optional;

/** What a run did. */
public record RunSummary(long tasksRun, long tasksReused, List<TableSummary> tables) {
    /**
     * A table that was brought up to date.
     *
     * @param unlabelled the rows that the table's own steps dropped because their label is not known yet
     * @param output the path that the table is written to
     * @param replaced whether that was written now, rather than found up to date
     */
    public record TableSummary(String name, long rows, long unlabelled, Optional<String> output, boolean replaced) {}
}
