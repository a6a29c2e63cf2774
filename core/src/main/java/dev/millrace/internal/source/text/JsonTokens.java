package dev.millrace.internal.source.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.json.JsonReadFeature;

/**
 * The streaming parser for input files in JSON. Gson, which handles Millrace's own JSON, cannot serve here: it makes a string of
 * every number, gives no offsets, and accepts NaN only in a mode that accepts malformed JSON too.
 */
public final class JsonTokens {
    /** Accepts NaN and Infinity, which Python and GDAL write although JSON lacks them. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private JsonTokens() {}
}
