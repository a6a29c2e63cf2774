package dev.millrace.internal.database;

import dev.millrace.internal.sql.DataFile;
import java.util.List;

/**
 * All the rows for a table, ready to be loaded.
 *
 * @param pieces in the form of {@link LoadBatch}
 */
public record TableLoad(TargetTable target, List<DataFile> pieces, long rows) {}
