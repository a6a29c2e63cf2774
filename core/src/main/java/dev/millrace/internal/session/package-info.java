/** Runs, plans and shows pipelines. This is what the command line calls. */
@NullMarked
package dev.millrace.internal.session;

import org.jspecify.annotations.NullMarked;
