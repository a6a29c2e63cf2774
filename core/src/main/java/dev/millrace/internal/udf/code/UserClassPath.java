package dev.millrace.internal.udf.code;

import dev.millrace.internal.sql.DataFile;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * All that one of the user's classes can load. What is not here is not in the key of its tasks, so it cannot be loaded.
 *
 * @param jars its compiled classes, then any libraries
 * @param resources the other files of the source folders, by their path from there
 * @param sources the source file of each compiled class
 */
record UserClassPath(List<DataFile> jars, Map<String, DataFile> resources, Map<String, String> sources)
        implements Serializable {}
