package dev.millrace.internal.plan;

import dev.millrace.internal.base.error.SourceText;
import java.nio.file.Path;
import java.util.List;

/**
 * A file or folder that the pipeline writes a table to.
 *
 * @param path as the pipeline spells it
 */
public record OutputFile(SourceText path, Path target, List<String> columns) {}
