/** Hadoop's file systems as those of {@code java.nio}, so that the rest of Millrace uses their paths like any others. */
@NullMarked
package dev.millrace.internal.hadoop;

import org.jspecify.annotations.NullMarked;
