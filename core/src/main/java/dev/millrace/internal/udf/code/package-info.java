/** The user's own Java: finding it, compiling it, keying tasks by what they use of it, and loading it in a worker. */
@NullMarked
package dev.millrace.internal.udf.code;

import org.jspecify.annotations.NullMarked;
