package dev.millrace.result;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a run did. */
public record RunSummary(
        long tasksRun, long tasksReused, List<Source> sources, List<Target> targets, List<StepNote> remarks) {
    /**
     * A table that was read from files, or whose steps may reject rows.
     *
     * @param rejects where its rejected rows are, if it has {@code bad_rows: reject}
     */
    public record Source(String name, long kept, long rejected, Optional<Path> rejects) {}

    /**
     * A table that was brought up to date.
     *
     * @param unlabelled the rows that the table's own steps dropped because their label is not known yet
     * @param output the file or folder that it is written to, if any
     * @param databaseTable the table in a database that it is written to, if any
     * @param replaced whether its output was written now, rather than found up to date
     */
    public record Target(
            String name,
            long rows,
            long unlabelled,
            Optional<Path> output,
            Optional<String> databaseTable,
            boolean replaced) {}
}
