/** The step {@code stream}, and the planning that it shares with steps that are built on it. */
@NullMarked
package dev.millrace.internal.step.stream;

import org.jspecify.annotations.NullMarked;
