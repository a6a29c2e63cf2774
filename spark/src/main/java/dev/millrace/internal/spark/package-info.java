/** Runs the task graph on Spark, which does the scheduling, the retries and the speculation. */
@NullMarked
package dev.millrace.internal.spark;

import org.jspecify.annotations.NullMarked;
