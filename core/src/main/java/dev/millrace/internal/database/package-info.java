/** Tables in a database server, through JDBC: reading them into blocks, and replacing their rows. */
@NullMarked
package dev.millrace.internal.database;

import org.jspecify.annotations.NullMarked;
