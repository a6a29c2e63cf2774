/** The step {@code map}. */
@NullMarked
package dev.millrace.map;

import org.jspecify.annotations.NullMarked;
