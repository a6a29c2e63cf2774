package dev.millrace.internal.udf.code;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists the names in a class file. They include every class that it refers to, its members and its string constants. */
final class ClassFileReferences {
    private static final Pattern IN_DESCRIPTOR = Pattern.compile("L([^;<:]+)[;<]");

    private ClassFileReferences() {}

    /** They are all in its constant pool, which section 4.4 of the JVM specification describes. */
    static Set<String> in(byte[] classFile) {
        Set<String> names = new HashSet<>();
        try (DataInputStream pool = new DataInputStream(new ByteArrayInputStream(classFile))) {
            pool.skipNBytes(8);
            for (int left = pool.readUnsignedShort() - 1; left > 0; left--) {
                switch (pool.readUnsignedByte()) {
                    case 1 -> {
                        String text = pool.readUTF().replace('/', '.');
                        names.add(text);
                        IN_DESCRIPTOR.matcher(text).results().forEach(found -> names.add(found.group(1)));
                    }
                    case 5, 6 -> {
                        // A long or a double counts as two entries.
                        pool.skipNBytes(8);
                        left--;
                    }
                    case 7, 8, 16, 19, 20 -> pool.skipNBytes(2);
                    case 15 -> pool.skipNBytes(3);
                    default -> pool.skipNBytes(4);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names;
    }
}
