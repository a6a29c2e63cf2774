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
 * Merges new states into a file of them. Keys come in order, so one state is in memory at a time, and those of keys with
 * no new event are copied unread.
 */
final class StateCheckpointFile implements Closeable {
    private final @Nullable DataInputStream earlier;
    private final DataOutputStream later;
    private @Nullable Entry next;

    private static final class Entry {
        final String key;
        final byte[] state;

        Entry(DataInputStream in) throws IOException {
            this.key = new String(in.readNBytes(in.readInt()), UTF_8);
            this.state = in.readNBytes(in.readInt());
        }
    }

    StateCheckpointFile(@Nullable DataFile earlier, OutputStream later) throws IOException {
        this.earlier = earlier == null
                ? null
                : new DataInputStream(new BufferedInputStream(Files.newInputStream(earlier.path())));
        this.later = new DataOutputStream(later);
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
        later.writeBoolean(true);
        for (byte[] bytes : List.of(key.getBytes(UTF_8), state)) {
            later.writeInt(bytes.length);
            later.write(bytes);
        }
    }

    /** Copies the states that are left, and ends the new file. */
    void finish() throws IOException {
        while (next != null) {
            put(next.key, next.state);
            advance();
        }
        later.writeBoolean(false);
    }

    private void advance() throws IOException {
        next = earlier != null && earlier.readBoolean() ? new Entry(earlier) : null;
    }

    @Override
    public void close() throws IOException {
        if (earlier != null) {
            earlier.close();
        }
    }
}
