/** The step that tags points with their polygons. */
@NullMarked
package dev.millrace.internal.step.locate;

import org.jspecify.annotations.NullMarked;
