/** Rows that a Java program holds, on their way into a pipeline or out of it. */
@NullMarked
package dev.millrace.internal.memory;

import org.jspecify.annotations.NullMarked;
