package dev.millrace.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/**
 * A JVM that only opens DuckDB. So as not to flatter Millrace, it has the launcher's shortcuts: the native library
 * already unpacked, an archive of its classes, and the collector that starts soonest.
 */
final class BareJvm {
    private static final String NAME = "bare-jvm";

    private BareJvm() {}

    /** The launcher must have built Millrace already. */
    static Contender prepare(Checkout checkout, Stopwatch stopwatch) throws IOException, InterruptedException {
        Path folder = checkout.data(NAME);
        Folders.delete(folder);
        Files.createDirectories(folder);
        String classPath = pack(folder.resolve("select-one.jar")) + File.pathSeparator + driver(checkout.libraries());
        Path archive = folder.resolve("classes.jsa");
        stopwatch.measure(contender(classPath, "-XX:ArchiveClassesAtExit=" + archive), folder);
        return contender(classPath, "-XX:SharedArchiveFile=" + archive);
    }

    private static Contender contender(String classPath, String archiveOption) {
        // With -Xshare:on an unusable archive is an error, rather than a slower start that nobody notices.
        return new Contender(
                NAME,
                List.of(
                        Contender.JAVA,
                        "-cp",
                        classPath,
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Xshare:on",
                        archiveOption,
                        SelectOne.class.getName()));
    }

    /** The JVM archives classes only from jars. */
    private static Path pack(Path jar) throws IOException {
        String entry = SelectOne.class.getName().replace('.', '/') + ".class";
        try (InputStream code = Objects.requireNonNull(SelectOne.class.getResourceAsStream("/" + entry));
                JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(entry));
            code.transferTo(out);
        }
        return jar;
    }

    private static Path driver(Path libraries) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(libraries, "duckdb_jdbc-*-nolib.jar")) {
            Iterator<Path> found = jars.iterator();
            if (!found.hasNext()) {
                throw new BenchmarkException("the launcher left no DuckDB driver in " + libraries);
            }
            return found.next();
        }
    }
}
