/** The file system: durable writes, content hashes and Parquet footers. */
@NullMarked
package dev.millrace.internal.base.files;

import org.jspecify.annotations.NullMarked;
