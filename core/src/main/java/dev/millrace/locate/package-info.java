/** The step that tags points with their polygons. */
@NullMarked
package dev.millrace.locate;

import org.jspecify.annotations.NullMarked;
