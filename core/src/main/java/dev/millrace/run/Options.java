package dev.millrace.run;

import dev.millrace.error.MillraceException;
import dev.millrace.files.Storage;
import dev.millrace.plan.Blocks;
import dev.millrace.task.EngineOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * How to run a pipeline. None of this but the parameters changes its rows.
 *
 * @param params values that override the pipeline's
 * @param blockRows the rows that a task aims for
 * @param work the work folder; by default {@code .millrace} beside the pipeline file
 */
public record Options(
        Map<String, String> params,
        long blockRows,
        Optional<Path> work,
        String engine,
        EngineOptions engineOptions,
        Storage storage) {
    /** Eight row groups of a Parquet file that DuckDB wrote. */
    public static final long DEFAULT_BLOCK_ROWS = 8L * Blocks.ROW_GROUP;

    private static final long MOST_BLOCK_ROWS = 1_000_000_000;

    public Options {
        if (blockRows < 1 || blockRows > MOST_BLOCK_ROWS) {
            throw MillraceException.mistake(
                    "--block-rows must be from 1 to " + MOST_BLOCK_ROWS + ", not " + blockRows + ".");
        }
        params = Map.copyOf(params);
    }
}
