/** How numbers and dates are written in text: what each value could be, and which reading the rest of its file settles. */
@NullMarked
package dev.millrace.internal.source.values;

import org.jspecify.annotations.NullMarked;
