/** What all formats of shapes share: features, coordinate systems, and the copy of a layer as Parquet. */
@NullMarked
package dev.millrace.internal.source.shapes;

import org.jspecify.annotations.NullMarked;
