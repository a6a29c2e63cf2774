/** The figures that a report shows of each table. Tasks compute them, and each has a bounded size. */
@NullMarked
package dev.millrace.internal.report;

import org.jspecify.annotations.NullMarked;
