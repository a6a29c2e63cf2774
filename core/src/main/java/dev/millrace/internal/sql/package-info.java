/** SQL as values: quoting, types, and queries that know which files they read. */
@NullMarked
package dev.millrace.internal.sql;

import org.jspecify.annotations.NullMarked;
