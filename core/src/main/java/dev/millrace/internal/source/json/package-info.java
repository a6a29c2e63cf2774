/** Reads JSON Lines and JSON arrays. */
@NullMarked
package dev.millrace.internal.source.json;

import org.jspecify.annotations.NullMarked;
