package dev.millrace.internal.source;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.util.Objects;

/**
 * A file of text, and how its bytes become characters.
 *
 * @param isJsonArray whether its rows are the items of one array, rather than lines
 */
record TextFile(DataFile file, Compression compression, String encoding, boolean isJsonArray) implements Serializable {
    /** Stands for bytes that are not in the encoding. Unicode promises that it is no character. */
    static final char NOT_TEXT = '\uFFFF';

    interface Reading<T> {
        T from(Reader text) throws IOException;
    }

    String name() {
        return file.name();
    }

    TextFile local(TaskContext context) {
        return new TextFile(context.local(file), compression, encoding, isJsonArray);
    }

    <T> T read(Reading<T> reading) {
        try (InputStream stored = Files.newInputStream(file.path());
                InputStream bytes = compression.open(stored)) {
            return reading.from(new InputStreamReader(
                    bytes,
                    Charset.forName(encoding)
                            .newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(NOT_TEXT))));
        } catch (IOException | UncheckedIOException e) {
            throw MillraceException.failure(name() + " cannot be read: "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Check that it is a complete "
                    + (compression == Compression.NONE ? "text" : compression.suffix()) + " file.");
        }
    }

    BadRowReason undecodable(String text) {
        return new BadRowReason(
                "the text " + (text.contains("\0") ? "has a NUL character, so it is damaged or " : "") + "is not "
                        + encoding,
                "Declare the file's encoding, such as windows-1252 or UTF-16, as in read: {path: ..., encoding: UTF-16}");
    }
}
