/** Hands tables over to Spark SQL. */
@NullMarked
package dev.millrace.spark;

import org.jspecify.annotations.NullMarked;
