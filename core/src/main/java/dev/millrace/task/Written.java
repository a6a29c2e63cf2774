package dev.millrace.task;

import dev.millrace.sql.DataFile;
import java.io.Serializable;

/** A file that a task wrote, and the number of rows in it. */
public record Written(DataFile file, long rows) implements Serializable {}
