/** Words and tables for a person to read. */
@NullMarked
package dev.millrace.text;

import org.jspecify.annotations.NullMarked;
