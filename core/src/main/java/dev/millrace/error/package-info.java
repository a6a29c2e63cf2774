/** What goes wrong, where, and how it is told to the user. */
@NullMarked
package dev.millrace.error;

import org.jspecify.annotations.NullMarked;
