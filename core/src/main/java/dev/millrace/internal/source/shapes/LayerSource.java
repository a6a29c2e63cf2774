package dev.millrace.internal.source.shapes;

import dev.millrace.error.MillraceException;

/**
 * Where a layer comes from, and the faults that stop all of it from being read.
 *
 * @param name the name that messages give it
 * @param gdalPath what GDAL's tools would call it
 */
public record LayerSource(String name, String gdalPath) {
    public LayerSource(String name) {
        this(name, name);
    }

    public MillraceException damaged(String why) {
        return MillraceException.failure(
                name + " cannot be read: " + why + ". Check that it is complete, or export it again.");
    }

    public MillraceException unsupported(String why) {
        return MillraceException.failure(name + " " + why + ". Convert it with: " + conversion(""));
    }

    MillraceException notInDegrees(double x, double y) {
        return MillraceException.failure(name + " has the point (" + x + ", " + y
                + "), which is not a longitude and a latitude in degrees, and no .prj file or 'crs' gives its projection."
                + " Convert it, with the code of its coordinate system for NNNN: " + conversion("-s_srs EPSG:NNNN "));
    }

    private String conversion(String options) {
        return "ogr2ogr " + options + "-t_srs EPSG:4326 converted.geojson '" + gdalPath.replace("'", "'\\''") + "'";
    }
}
