/** Columns in memory, and how each SQL type is stored in them. */
@NullMarked
package dev.millrace.internal.vector;

import org.jspecify.annotations.NullMarked;
