/** The step {@code stream}: the user's Java over each key's events in time order, with state. */
@NullMarked
package dev.millrace.internal.step.stream;

import org.jspecify.annotations.NullMarked;
