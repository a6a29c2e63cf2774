package dev.millrace.internal.udf;

import dev.millrace.internal.base.files.ClassLoaderObjectStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * The state of one key of a stream, which is carried from one slice of time to the next.
 *
 * @param reset the instant at which the state was last reset
 */
public record KeyedState<S extends Serializable>(S state, long reset) {
    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(state);
            objects.writeLong(reset);
        }
        return bytes.toByteArray();
    }

    /**
     * Reads what {@link #toBytes} wrote.
     *
     * @param loader has the class of the state
     */
    @SuppressWarnings("unchecked")
    public static <S extends Serializable> KeyedState<S> fromBytes(byte[] bytes, ClassLoader loader)
            throws IOException, ClassNotFoundException {
        try (ObjectInputStream objects = new ClassLoaderObjectStream(bytes, loader)) {
            return new KeyedState<>((S) objects.readObject(), objects.readLong());
        }
    }
}
