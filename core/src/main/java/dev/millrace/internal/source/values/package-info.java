/** Classifies the values in text, and converts them strictly to their types. */
@NullMarked
package dev.millrace.internal.source.values;

import org.jspecify.annotations.NullMarked;
