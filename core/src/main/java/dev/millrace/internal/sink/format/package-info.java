/** The file formats that can be written, with one class for each. */
@NullMarked
package dev.millrace.internal.sink.format;

import org.jspecify.annotations.NullMarked;
