package dev.millrace.internal.base.files;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;

/** Reads serialised objects whose classes one loader has. */
public final class ClassLoaderObjectStream extends ObjectInputStream {
    private final ClassLoader loader;

    public ClassLoaderObjectStream(byte[] bytes, ClassLoader loader) throws IOException {
        super(new ByteArrayInputStream(bytes));
        this.loader = loader;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
        return Class.forName(type.getName(), false, loader);
    }
}
