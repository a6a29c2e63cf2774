package dev.millrace.internal.udf.code;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Reads and writes jars of classes, which go by their binary names. */
final class Jars {
    private static final String SUFFIX = ".class";

    /** Every entry has this time, so that the same classes give the same bytes. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private Jars() {}

    static String entryOf(String binaryName) {
        return binaryName.replace('.', '/') + SUFFIX;
    }

    static JarFile open(DataFile jar) {
        try {
            return new JarFile(LocalCodeFiles.path(jar).toFile(), false, ZipFile.OPEN_READ, Runtime.version());
        } catch (IOException e) {
            throw unreadable(jar, e);
        }
    }

    static List<String> classNames(DataFile jar) {
        try (JarFile file = open(jar)) {
            return file.versionedStream()
                    .map(ZipEntry::getName)
                    .filter(entry -> entry.endsWith(SUFFIX))
                    .map(entry ->
                            entry.substring(0, entry.length() - SUFFIX.length()).replace('/', '.'))
                    .toList();
        } catch (IOException e) {
            throw unreadable(jar, e);
        }
    }

    static Map<String, byte[]> read(DataFile jar) {
        Map<String, byte[]> classes = new TreeMap<>();
        try (JarFile file = open(jar)) {
            for (String name : classNames(jar)) {
                classes.put(
                        name, file.getInputStream(file.getEntry(entryOf(name))).readAllBytes());
            }
        } catch (IOException e) {
            throw unreadable(jar, e);
        }
        return classes;
    }

    static DataFile write(TaskContext context, Map<String, byte[]> classes) {
        return context.writeBytes(".jar", bytes -> {
            try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
                for (Map.Entry<String, byte[]> each : new TreeMap<>(classes).entrySet()) {
                    ZipEntry entry = new ZipEntry(entryOf(each.getKey()));
                    entry.setTimeLocal(ENTRY_TIME);
                    jar.putNextEntry(entry);
                    jar.write(each.getValue());
                }
            }
        });
    }

    private static MillraceException unreadable(DataFile jar, IOException cause) {
        return MillraceException.mistake(
                "cannot read " + jar.name() + " as a jar: " + cause.getMessage() + ". Build or fetch it again.");
    }
}
