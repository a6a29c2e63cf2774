/** Finds the files that a table reads, and picks the format of each. */
@NullMarked
package dev.millrace.internal.source;

import org.jspecify.annotations.NullMarked;
