/** The step {@code do}: the user's Java on each whole group. */
@NullMarked
package dev.millrace.internal.step.groups;

import org.jspecify.annotations.NullMarked;
