package dev.millrace.features.window;

import dev.millrace.sql.Query;
import java.io.Serializable;
import java.util.List;

/**
 * The events that a task reads.
 *
 * @param raw events one by one, with the {@link EventColumns}
 * @param rawRows about how many those are
 * @param summaries of stretches of time that {@code raw} leaves out
 */
record EventSource(Query raw, long rawRows, List<Query> summaries) implements Serializable {}
