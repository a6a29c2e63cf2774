package dev.millrace.internal.source.shapes;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.millrace.internal.base.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a coordinate system as GeoParquet gives it. Whatever it says of the axes' order, x is the easting or the longitude. */
public final class ProjJsonParser {
    private static final double DEGREE = Math.toRadians(1);

    private ProjJsonParser() {}

    /** Takes PROJJSON, or a code such as EPSG:4326. */
    public static Crs read(JsonElement crs, LayerSource origin) {
        if (crs.isJsonPrimitive()) {
            return CrsCodes.read(crs.getAsString(), origin);
        }
        try {
            return system(crs.getAsJsonObject(), origin);
        } catch (IllegalStateException
                | UnsupportedOperationException
                | NumberFormatException
                | IndexOutOfBoundsException malformed) {
            throw origin.unsupported("has a 'crs' that is not a geographic or projected system in PROJJSON");
        }
    }

    private static Crs system(JsonObject system, LayerSource origin) {
        if (system.has("components")) {
            return system(list(system, "components").get(0), origin);
        }
        if (system.has("source_crs")) {
            return system(object(system, "source_crs"), origin);
        }
        if (system.has("id") && !system.has("coordinate_system")) {
            return CrsCodes.read(
                    text(object(system, "id"), "authority") + ":" + text(object(system, "id"), "code"), origin);
        }
        boolean isProjected = system.has("conversion");
        JsonObject base = isProjected ? object(system, "base_crs") : system;
        JsonObject datum = object(base, base.has("datum") ? "datum" : "datum_ensemble");
        JsonObject ellipsoid = object(datum, "ellipsoid");
        double inverseFlattening = number(ellipsoid, "inverse_flattening");
        List<JsonObject> axes = list(object(system, "coordinate_system"), "axis");
        Datums.check(
                origin,
                text(datum, "name"),
                number(ellipsoid, "semi_major_axis"),
                inverseFlattening,
                datum.has("prime_meridian") ? number(object(datum, "prime_meridian"), "longitude") : 0,
                isProjected ? DEGREE : unit(axes.get(0)));
        if (axes.stream().anyMatch(axis -> text(axis, "direction").equals("west"))) {
            throw origin.unsupported("has an axis that points west");
        }
        if (!isProjected) {
            return new Crs.Degrees(origin);
        }
        JsonObject conversion = object(system, "conversion");
        Map<String, Double> parameters = new TreeMap<>();
        for (JsonObject parameter : list(conversion, "parameters")) {
            JsonElement unit = member(parameter, "unit");
            boolean isAngle = unit.isJsonObject()
                    ? text(unit.getAsJsonObject(), "type").equals("AngularUnit")
                    : unit.getAsString().equals("degree");
            parameters.put(
                    text(parameter, "name"), number(parameter, "value") * (unit(parameter) / (isAngle ? DEGREE : 1)));
        }
        return MapProjection.of(
                origin, text(object(conversion, "method"), "name"), parameters, inverseFlattening, unit(axes.get(0)));
    }

    /** The size of something's unit, in metres or radians. */
    private static double unit(JsonObject measured) {
        JsonElement unit = member(measured, "unit");
        if (unit.isJsonObject()) {
            return number(unit.getAsJsonObject(), "conversion_factor");
        }
        return switch (unit.getAsString()) {
            case "metre", "unity" -> 1;
            case "degree" -> DEGREE;
            default -> throw new IllegalStateException("unknown unit " + unit);
        };
    }

    private static List<JsonObject> list(JsonObject parent, String name) {
        return Lists.map(member(parent, name).getAsJsonArray().asList(), JsonElement::getAsJsonObject);
    }

    private static JsonObject object(JsonObject parent, String name) {
        return member(parent, name).getAsJsonObject();
    }

    private static double number(JsonObject parent, String name) {
        return member(parent, name).getAsDouble();
    }

    private static String text(JsonObject parent, String name) {
        return member(parent, name).getAsString();
    }

    private static JsonElement member(JsonObject parent, String name) {
        if (!parent.has(name)) {
            throw new IllegalStateException("no " + name);
        }
        return parent.get(name);
    }
}
