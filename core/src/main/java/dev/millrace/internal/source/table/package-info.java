/** Makes one table of inspected files: merges their schemas, and cuts their rows into parts. */
@NullMarked
package dev.millrace.internal.source.table;

import org.jspecify.annotations.NullMarked;
