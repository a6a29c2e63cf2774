/** Reads GeoJSON. */
@NullMarked
package dev.millrace.internal.source.geojson;

import org.jspecify.annotations.NullMarked;
