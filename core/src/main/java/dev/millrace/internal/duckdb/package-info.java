/** The bridge to DuckDB. No other package touches its driver. */
@NullMarked
package dev.millrace.internal.duckdb;

import org.jspecify.annotations.NullMarked;
