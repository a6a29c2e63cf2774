/** Renders a table in its output format part by part, and publishes the parts as one file or folder. */
@NullMarked
package dev.millrace.internal.sink;

import org.jspecify.annotations.NullMarked;
