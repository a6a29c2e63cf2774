package dev.millrace.internal.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.millrace.error.MillraceException;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Queue;

/** Turns a JSON array into JSON Lines as it is read. One item at a time is in memory, however the file is laid out. */
final class JsonArrayLines extends Reader {
    private static final int LONGEST_ITEM = 16_000_000;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final String fileName;
    private final JsonParser json;
    private final Queue<Integer> firstLines = new ArrayDeque<>();
    private final StringWriter item = new StringWriter();
    private int given;

    /** @param text starts with an array */
    JsonArrayLines(String fileName, Reader text) throws IOException {
        this.fileName = fileName;
        this.json = parser(text);
        json.nextToken();
    }

    /** Jackson passes over a byte-order mark only in bytes. */
    static JsonParser parser(Reader text) throws IOException {
        PushbackReader rest = new PushbackReader(text);
        int first = rest.read();
        if (first >= 0 && first != '\uFEFF') {
            rest.unread(first);
        }
        return JSON.createParser(rest);
    }

    /** The line of the file on which an item starts. Each call is for the next item. */
    long nextFirstLine() {
        return firstLines.remove();
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (given == item.getBuffer().length() && !advance()) {
            return -1;
        }
        int count = Math.min(length, item.getBuffer().length() - given);
        item.getBuffer().getChars(given, given + count, into, offset);
        given += count;
        return count;
    }

    private boolean advance() throws IOException {
        try {
            if (json.isClosed()) {
                return false;
            }
            if (json.nextToken() == JsonToken.END_ARRAY) {
                if (json.nextToken() != null) {
                    throw new JsonParseException(json, "more follows the array");
                }
                json.close();
                return false;
            }
            firstLines.add(json.currentTokenLocation().getLineNr());
            copyItem();
            return true;
        } catch (JsonProcessingException malformed) {
            JsonLocation place = json.currentLocation();
            throw MillraceException.failure(fileName + ":" + place.getLineNr() + ":" + place.getColumnNr()
                    + ": this is not a JSON array of objects (" + JsonLines.cause(malformed)
                    + "). Check that the file is complete, or give 'format: jsonl' if each line is a row.");
        }
    }

    private void copyItem() throws IOException {
        item.getBuffer().setLength(0);
        given = 0;
        try (JsonGenerator copy = JSON.createGenerator(item)) {
            do {
                if (json.currentToken().isNumeric()) {
                    // Its spelling decides its type, and must keep every digit.
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
                if (item.getBuffer().length() > LONGEST_ITEM) {
                    throw new JsonParseException(json, "an item has more than " + LONGEST_ITEM + " characters");
                }
            } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
        }
        item.write('\n');
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
