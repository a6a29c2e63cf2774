/** Reads shapefiles and GeoJSON feature by feature, and brings shapes to WGS 84 degrees. It knows nothing of DuckDB. */
@NullMarked
package dev.millrace.internal.source.shapes;

import org.jspecify.annotations.NullMarked;
