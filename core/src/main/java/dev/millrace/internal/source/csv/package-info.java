/** Reads CSV and TSV, and finds their dialect, header, units and footer. */
@NullMarked
package dev.millrace.internal.source.csv;

import org.jspecify.annotations.NullMarked;
