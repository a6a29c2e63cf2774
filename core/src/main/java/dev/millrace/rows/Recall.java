package dev.millrace.rows;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;

/**
 * All that is carried for one key of a stream.
 *
 * @param restart when the state started afresh
 * @param known the latest instant at which an event that the state has seen became known
 */
public record Recall<S extends Serializable>(S state, long restart, long known) {
    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(state);
            objects.writeLong(restart);
            objects.writeLong(known);
        }
        return bytes.toByteArray();
    }

    /**
     * Reads what {@link #toBytes} wrote.
     *
     * @param loader has the class of the state
     */
    @SuppressWarnings("unchecked")
    public static <S extends Serializable> Recall<S> fromBytes(byte[] bytes, ClassLoader loader)
            throws IOException, ClassNotFoundException {
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, loader);
            }
        }) {
            return new Recall<>((S) objects.readObject(), objects.readLong(), objects.readLong());
        }
    }
}
