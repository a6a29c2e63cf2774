/** The millrace command. Results go to standard output; progress and messages go to standard error. */
@NullMarked
package dev.millrace.cli;

import org.jspecify.annotations.NullMarked;
