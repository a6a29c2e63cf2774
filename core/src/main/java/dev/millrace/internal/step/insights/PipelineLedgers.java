package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.files.UserPaths;
import dev.millrace.internal.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;

/** The releases of a pipeline's tables. They lie beside it, not in the work folder, because they cannot be made again. */
public record PipelineLedgers(Function<String, Path> pipelineOf, PipelineLedgers.Hasher hasher) {
    public interface Hasher {
        String hash(Path file) throws IOException;
    }

    public ReleaseLedger of(String table) {
        return new ReleaseLedger(UserPaths.beside("releases", pipelineOf.apply(table), Sql.fold(table)), hasher);
    }
}
