package dev.millrace.internal.source.shapes;

import java.util.Locale;
import java.util.regex.Pattern;

/** The datums that count as WGS 84. Any other needs a shift from the EPSG database or a grid, which Millrace lacks. */
final class Datums {
    static final double SEMI_MAJOR_AXIS = 6_378_137;
    static final double WGS84_INVERSE_FLATTENING = 298.257223563;
    static final double GRS80_INVERSE_FLATTENING = 298.257222101;

    /** WGS 84, NAD83 and ETRS89, and their realisations, as ESRI, GDAL, PROJ and EPSG name them. */
    private static final Pattern ACCEPTED = Pattern.compile("d?("
            + "(wgs|worldgeodeticsystem)(19)?84(g\\d+|transit)?"
            + "|(nad|northamerican(datum(of)?)?)(19)?83("
            + "(harn|highaccuracy(reference|regional)network)(corrected)?|fbn|federalbasenetwork"
            + "|cors96|continuouslyoperatingreferencestation1996|(nsrs|nationalspatialreferencesystem)?20(07|11)"
            + "|(csrs|canadianspatialreferencesystem)(9[68]|v\\d|version\\d)?)?"
            + "|(etrs|europeanterrestrialreferencesystem)(19)?89"
            + "|(etrf|europeanterrestrialreferenceframe)((19)?(89|9\\d)|20\\d\\d)"
            + ")(ensemble)?");

    private Datums() {}

    /** Refuses all but these datums, on their own ellipsoid, with degrees from Greenwich. */
    static void check(
            LayerSource origin,
            String name,
            double semiMajorAxis,
            double inverseFlattening,
            double primeMeridian,
            double radiansPerUnit) {
        if (!ACCEPTED.matcher(normalise(name)).matches()) {
            throw origin.unsupported("is on the datum '" + name
                    + "', and only WGS 84, NAD83 and ETRS89 can be read without an error of many metres");
        }
        if (semiMajorAxis != SEMI_MAJOR_AXIS
                || !(Math.abs(inverseFlattening - GRS80_INVERSE_FLATTENING) < 1e-3)
                || primeMeridian != 0
                || !(Math.abs(Math.toDegrees(radiansPerUnit) - 1) < 1e-6)) {
            throw origin.unsupported(
                    "has an ellipsoid, a prime meridian or a unit of angle that is not usual for '" + name + "'");
        }
    }

    /** A name without its letter case and punctuation, which every program spells in its own way. */
    static String normalise(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
