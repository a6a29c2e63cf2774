/** The pipeline as an immutable model: read from YAML, then bound to the columns of its real files. */
@NullMarked
package dev.millrace.internal.pipeline;

import org.jspecify.annotations.NullMarked;
