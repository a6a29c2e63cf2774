package dev.millrace.internal.source.text;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.util.Objects;

/** A file of text, and how its bytes become characters. */
public record TextFile(DataFile file, Compression compression, String encoding) implements Serializable {
    /** Stands for bytes that are not in the encoding. Unicode promises that it is no character. */
    static final char NOT_TEXT = '\uFFFF';

    public interface Reading<T> {
        T from(Reader text) throws IOException;
    }

    public String name() {
        return file.name();
    }

    public TextFile local(TaskContext context) {
        return new TextFile(context.local(file), compression, encoding);
    }

    /** Reads the text, without any byte-order mark. */
    public <T> T read(Reading<T> reading) {
        try (InputStream stored = Files.newInputStream(file.path());
                InputStream bytes = compression.open(stored)) {
            PushbackReader text = new PushbackReader(new InputStreamReader(
                    bytes,
                    Charset.forName(encoding)
                            .newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(NOT_TEXT))));
            int first = text.read();
            if (first >= 0 && first != '\uFEFF') {
                text.unread(first);
            }
            return reading.from(text);
        } catch (IOException | UncheckedIOException e) {
            throw MillraceException.failure(name() + " cannot be read: "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Check that it is a complete "
                    + (compression == Compression.NONE ? "text" : compression.suffix()) + " file.");
        }
    }

    public BadRowReason undecodable(String text) {
        return new BadRowReason(
                "the text " + (text.contains("\0") ? "has a NUL character, so it is damaged or " : "") + "is not "
                        + encoding,
                "Declare the file's encoding, such as windows-1252 or UTF-16, as in read: {path: ..., encoding: UTF-16}");
    }
}
