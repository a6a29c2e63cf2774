/** Reads lines and rows of text in any format, and converts them to blocks. */
@NullMarked
package dev.millrace.internal.source.text;

import org.jspecify.annotations.NullMarked;
