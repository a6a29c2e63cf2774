/** The implementation of the public API: cursors over vectors for the user's code, and the running of streams. */
@NullMarked
package dev.millrace.internal.udf;

import org.jspecify.annotations.NullMarked;
