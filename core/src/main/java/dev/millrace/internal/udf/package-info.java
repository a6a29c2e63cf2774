/** What stands behind the public interfaces: rows as arrays, their way to and from DuckDB, and the replay of events. */
@NullMarked
package dev.millrace.internal.udf;

import org.jspecify.annotations.NullMarked;
