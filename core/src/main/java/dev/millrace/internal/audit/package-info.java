/** Looks for values that depend on the future, by computing a table again from what was known at earlier times. */
@NullMarked
package dev.millrace.internal.audit;

import org.jspecify.annotations.NullMarked;
