/** The interface that each input format implements, and the inspection of files that all formats share. */
@NullMarked
package dev.millrace.internal.source.format;

import org.jspecify.annotations.NullMarked;
