/** Reads Parquet and GeoParquet. */
@NullMarked
package dev.millrace.internal.source.parquet;

import org.jspecify.annotations.NullMarked;
