/** The user's SQL expressions: parsed by DuckDB, checked for purity, rewritten, and bound to column types. */
@NullMarked
package dev.millrace.internal.expr;

import org.jspecify.annotations.NullMarked;
