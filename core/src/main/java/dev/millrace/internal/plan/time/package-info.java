/** Where the rows of a table lie in time, how time is cut into slices, and how one instant leads to another. */
@NullMarked
package dev.millrace.internal.plan.time;

import org.jspecify.annotations.NullMarked;
