/** Finds a table's files, works out the types of their columns from every row, and converts text strictly, once. */
@NullMarked
package dev.millrace.internal.source;

import org.jspecify.annotations.NullMarked;
