/** The step {@code map}. */
@NullMarked
package dev.millrace.internal.step.map;

import org.jspecify.annotations.NullMarked;
