/** Reads ESRI shapefiles, plain or zipped. */
@NullMarked
package dev.millrace.internal.source.shapefile;

import org.jspecify.annotations.NullMarked;
