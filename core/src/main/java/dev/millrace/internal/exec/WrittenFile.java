package dev.millrace.internal.exec;

import dev.millrace.internal.sql.DataFile;
import java.io.Serializable;

/** A file that a task wrote, and the number of rows in it. */
public record WrittenFile(DataFile file, long rows) implements Serializable {}
