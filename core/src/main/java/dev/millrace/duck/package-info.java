/** The bridge to DuckDB. No other package touches its driver. */
@NullMarked
package dev.millrace.duck;

import org.jspecify.annotations.NullMarked;
