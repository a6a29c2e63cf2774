package dev.millrace.internal.source.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.source.format.InputFormat;
import dev.millrace.internal.source.geojson.GeoJsonFormat;
import dev.millrace.internal.source.text.JsonTokens;
import dev.millrace.internal.source.text.TextFile;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Tells what a .json file holds, from the start of its first value. */
final class JsonSniffer {
    private JsonSniffer() {}

    static InputFormat formatOf(TextFile file) {
        return file.read(text -> {
            try (JsonParser json = JsonTokens.FACTORY.createParser(text)) {
                JsonToken first = json.nextToken();
                if (first == JsonToken.START_ARRAY) {
                    return JsonFormat.ARRAY;
                }
                return first == JsonToken.START_OBJECT && isGeoJson(json, false)
                        ? new GeoJsonFormat()
                        : JsonFormat.LINES;
            } catch (JsonProcessingException malformed) {
                // Reading it as lines says which is at fault, or sets that one aside.
                return JsonFormat.LINES;
            }
        });
    }

    /**
     * Reads an object only until it is sure. A table may well have a column named type or features, so neither is enough.
     *
     * @param isListed whether the object is the first of another's {@code features}
     */
    private static boolean isGeoJson(JsonParser json, boolean isListed) throws IOException {
        String type = "";
        Set<String> keys = new HashSet<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (key.equals("type")) {
                type = json.getValueAsString("");
            } else if (key.matches("geometry|geometries|coordinates|arcs")) {
                keys.add(key);
            }
            if (isShape(type, keys) || (isListed && (type.equals("Feature") || keys.contains("geometry")))) {
                return true;
            }
            if (!isListed && key.equals("features") && value == JsonToken.START_ARRAY) {
                if (json.nextToken() == JsonToken.START_OBJECT && isGeoJson(json, true)) {
                    return true;
                }
                // The first item may be an array, whose own end must not be taken for that of the list.
                for (JsonToken item = json.currentToken(); item != JsonToken.END_ARRAY; item = json.nextToken()) {
                    json.skipChildren();
                }
            }
            json.skipChildren();
        }
        return false;
    }

    /** TopoJSON counts, so that it is refused as not GeoJSON rather than read as one row. */
    private static boolean isShape(String type, Set<String> keys) {
        return switch (type) {
            case "FeatureCollection" -> true;
            case "Feature" -> keys.contains("geometry");
            case "GeometryCollection" -> keys.contains("geometries");
            case "Topology" -> keys.contains("arcs");
            default -> keys.contains("coordinates") && type.matches("(Multi)?(Point|LineString|Polygon)");
        };
    }
}
