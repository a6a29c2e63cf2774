package dev.millrace.internal.step.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.sql.DataFile;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes each key's state after a slice, merging with the previous slice's file. Keys come in order, so one state is in
 * memory at a time, and the state of a key with no new event is copied without being deserialised.
 */
final class StateCheckpointFile implements Closeable {
    private final @Nullable DataInputStream previous;
    private final DataOutputStream output;
    private @Nullable Entry next;

    private static final class Entry {
        final String key;
        final byte[] state;

        Entry(DataInputStream in) throws IOException {
            this.key = new String(in.readNBytes(in.readInt()), UTF_8);
            this.state = in.readNBytes(in.readInt());
        }
    }

    StateCheckpointFile(@Nullable DataFile previous, OutputStream output) throws IOException {
        this.previous = previous == null
                ? null
                : new DataInputStream(new BufferedInputStream(Files.newInputStream(previous.path())));
        this.output = new DataOutputStream(output);
        advance();
    }

    /** The state that a key had, if any. It is left out of the new file unless it is put back. */
    byte @Nullable [] take(String key) throws IOException {
        while (next != null && next.key.compareTo(key) < 0) {
            put(next.key, next.state);
            advance();
        }
        if (next == null || !next.key.equals(key)) {
            return null;
        }
        byte[] state = next.state;
        advance();
        return state;
    }

    void put(String key, byte[] state) throws IOException {
        output.writeBoolean(true);
        for (byte[] bytes : List.of(key.getBytes(UTF_8), state)) {
            output.writeInt(bytes.length);
            output.write(bytes);
        }
    }

    /** Copies the states that are left, and ends the new file. */
    void finish() throws IOException {
        while (next != null) {
            put(next.key, next.state);
            advance();
        }
        output.writeBoolean(false);
    }

    private void advance() throws IOException {
        next = previous != null && previous.readBoolean() ? new Entry(previous) : null;
    }

    @Override
    public void close() throws IOException {
        if (previous != null) {
            previous.close();
        }
    }
}
