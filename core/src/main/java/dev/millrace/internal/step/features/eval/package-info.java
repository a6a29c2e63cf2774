/** The plan of some features, and its evaluation over batches in memory. Nothing here knows of tasks, files or DuckDB. */
@NullMarked
package dev.millrace.internal.step.features.eval;

import org.jspecify.annotations.NullMarked;
