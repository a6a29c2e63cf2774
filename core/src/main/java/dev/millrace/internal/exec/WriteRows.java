package dev.millrace.internal.exec;

import dev.millrace.internal.sql.Query;

/** Writes the rows of a query to a file. */
public record WriteRows(Query query, CopyOptions format, long weight) implements Task<WrittenFile> {
    @Override
    public WrittenFile run(TaskContext context) {
        return context.write(query, format);
    }

    @Override
    public boolean lendsUnusedHeap() {
        return true;
    }
}
