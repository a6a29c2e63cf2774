package dev.millrace.internal.source.csv;

import dev.millrace.internal.source.text.LineReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Splits records into values in the dialects that FastCSV lacks: with backslashes, with no quotes, or with stray ones. */
final class CsvSplitter {
    private static final int MAX_VALUES = 16_384;
    private static final int NO_MORE = -1;

    private final Reader source;
    private final CsvDialect dialect;
    private final char[] buffer;
    private int position;
    private int filled;
    private int taken;

    CsvSplitter(Reader source, CsvDialect dialect, int bufferSize) {
        this.source = source;
        this.dialect = dialect;
        this.buffer = new char[bufferSize];
    }

    /** Splits a line at every tab. A value loses its quotes only if they enclose it properly. */
    static List<String> atEveryTab(String line, CsvDialect dialect) {
        List<String> values = new ArrayList<>();
        for (String cell : line.split("\t", -1)) {
            List<String> value = new CsvSplitter(new StringReader(cell), dialect, cell.length() + 1).next();
            if (value == null) {
                value = new CsvSplitter(new StringReader(cell), dialect.withoutQuotes(), cell.length() + 1).next();
            }
            values.add(Objects.requireNonNullElse(value, List.of(cell)).get(0));
        }
        return values;
    }

    /** The values of the next record, or null if its quotes are broken or it is too long. */
    @Nullable
    List<String> next() {
        List<String> values = new ArrayList<>();
        taken = 0;
        int after;
        do {
            String value = value();
            if (value == null || values.size() == MAX_VALUES) {
                return null;
            }
            values.add(value);
            after = take();
        } while (after == dialect.delimiter());
        if (after == '\r' && peek() == '\n') {
            take();
        }
        return values;
    }

    private @Nullable String value() {
        StringBuilder value = new StringBuilder();
        while (dialect.padded() && peek() == ' ') {
            value.append((char) take());
        }
        if (dialect.quotes() && peek() == '"') {
            take();
            return quoted();
        }
        while (!isAtEndOfValue()) {
            append(take(), value);
        }
        return value.toString();
    }

    private @Nullable String quoted() {
        StringBuilder value = new StringBuilder();
        for (int letter = take(); letter != NO_MORE && taken <= 2 * LineReader.MAX_LENGTH; letter = take()) {
            if (letter != '"') {
                append(letter, value);
            } else if (peek() == '"') {
                value.append((char) take());
            } else {
                return isAtEndOfValue() ? value.toString() : null;
            }
        }
        return null;
    }

    /** A backslash before a character that needs no escape stays, as in {@code \N} and {@code C:\data}. */
    private void append(int letter, StringBuilder value) {
        boolean isEscape = letter == '\\'
                && dialect.backslashes()
                && peek() != NO_MORE
                && (peek() == '"' || peek() == '\\' || isAtEndOfValue());
        int meant = isEscape ? take() : letter;
        value.append((char) meant);
        if (isEscape && meant == '\r' && peek() == '\n') {
            value.append((char) take());
        }
    }

    private boolean isAtEndOfValue() {
        int letter = peek();
        return letter == dialect.delimiter() || letter == '\n' || letter == '\r' || letter == NO_MORE;
    }

    private int take() {
        int letter = peek();
        position += letter == NO_MORE ? 0 : 1;
        taken++;
        return letter;
    }

    private int peek() {
        try {
            while (position == filled) {
                filled = source.read(buffer);
                position = 0;
            }
            return filled < 0 ? NO_MORE : buffer[position];
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
