/**
 * Millrace for Java programs. Start with {@link dev.millrace.Millrace}.
 *
 * <p>The calls build the same model as a pipeline file, so names, expressions, durations and instants are written as they
 * are there. Nothing is checked or computed until a table is asked for its rows. A mistake is then a {@link
 * dev.millrace.error.MillraceException} that names the line of the call.
 */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
