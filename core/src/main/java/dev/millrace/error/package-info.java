/** The exception that Millrace throws for any fault that its user can mend. */
@NullMarked
package dev.millrace.error;

import org.jspecify.annotations.NullMarked;
