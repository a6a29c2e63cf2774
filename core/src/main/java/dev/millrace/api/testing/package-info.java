/** Runs your own classes on rows in memory, for unit tests. */
@NullMarked
package dev.millrace.api.testing;

import org.jspecify.annotations.NullMarked;
