package dev.millrace.internal.sink;

import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.sink.FileSink.Piece;
import dev.millrace.internal.sql.Query;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Writes one part of an output: one file, or one for each partition that it has rows of. */
record RenderPart(Query query, CopyOptions format, List<String> partitionBy, long weight)
        implements Task<RenderPart.Result> {
    record Result(List<Piece> pieces, long rows) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        // The parts of one output must have one schema.
        return context.withNullableColumns(() -> write(context));
    }

    private Result write(TaskContext context) {
        if (partitionBy.isEmpty()) {
            WrittenFile written = context.write(query, format);
            return new Result(List.of(new Piece(written.file(), "")), written.rows());
        }
        List<Piece> pieces = new ArrayList<>();
        long rows = context.writePartitions(
                query, format, partitionBy, (folder, file) -> pieces.add(new Piece(file, folder)));
        return new Result(pieces, rows);
    }

    @Override
    public boolean lendsUnusedHeap() {
        return true;
    }
}
