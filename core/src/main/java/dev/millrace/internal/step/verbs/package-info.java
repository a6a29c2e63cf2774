/** dplyr's verbs, with the same result however a table is cut into parts. */
@NullMarked
package dev.millrace.internal.step.verbs;

import org.jspecify.annotations.NullMarked;
