/** The work folder: results of tasks under keys made from their contents, and what earlier runs did. */
@NullMarked
package dev.millrace.internal.exec.store;

import org.jspecify.annotations.NullMarked;
