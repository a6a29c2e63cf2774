package dev.millrace.internal.udf;

import dev.millrace.internal.base.files.ClassLoaderObjectStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * All that is carried for one key of a stream.
 *
 * @param restart when the state started afresh
 */
public record KeyedState<S extends Serializable>(S state, long restart) {
    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(state);
            objects.writeLong(restart);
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
