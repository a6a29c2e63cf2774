package dev.millrace.internal.spark;

import dev.millrace.internal.sql.DataFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.function.UnaryOperator;

/** Tasks and results as bytes of Java's own serialisation, so that they cross whichever serialiser Spark is set to use. */
final class JavaSerialisation {
    private JavaSerialisation() {}

    static byte[] serialise(Serializable value) {
        return serialise(value, file -> file);
    }

    /** @param files gives what is sent in place of each file in the value */
    static byte[] serialise(Serializable value, UnaryOperator<DataFile> files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object object) {
                return object instanceof DataFile file ? files.apply(file) : object;
            }
        }) {
            objects.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static <T> T deserialise(byte[] bytes, Class<T> type) {
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return type.cast(objects.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
