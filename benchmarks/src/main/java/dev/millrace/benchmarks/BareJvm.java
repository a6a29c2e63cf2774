package dev.millrace.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/**
 * A JVM that only opens DuckDB. So as not to flatter Millrace, it has the launcher's shortcuts: the native library
 * already unpacked, an archive of its classes, and the collector that starts soonest.
 */
final class BareJvm {
    private static final String NAME = "bare-jvm";

    private BareJvm() {}

    /** The launcher must have built Millrace already. */
    static Contender prepare(Checkout checkout, Stopwatch stopwatch) throws IOException, InterruptedException {
        return prepare(checkout, stopwatch, NAME, checkout.data(NAME), SelectOne.class);
    }

    /** The same shortcuts for any program of one class, which is run once in its {@code workplace} to fill the archive. */
    static Contender prepare(
            Checkout checkout, Stopwatch stopwatch, String name, Path workplace, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        Path folder = checkout.data(NAME).resolve(name);
        Folders.delete(folder);
        Files.createDirectories(folder);
        String classPath = pack(main, folder.resolve("main.jar")) + File.pathSeparator + driver(checkout.libraries());
        Path archive = folder.resolve("classes.jsa");
        stopwatch.measure(
                contender(name, classPath, "-XX:ArchiveClassesAtExit=" + archive, main, arguments), workplace);
        return contender(name, classPath, "-XX:SharedArchiveFile=" + archive, main, arguments);
    }

    private static Contender contender(
            String name, String classPath, String archiveOption, Class<?> main, String... arguments) {
        // With -Xshare:on an unusable archive is an error, rather than a slower start that nobody notices.
        Stream<String> start = Stream.of(
                Contender.JAVA,
                "-cp",
                classPath,
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xshare:on",
                archiveOption,
                main.getName());
        return new Contender(name, Stream.concat(start, Stream.of(arguments)).toList());
    }

    /** The JVM archives classes only from jars. */
    private static Path pack(Class<?> main, Path jar) throws IOException {
        String entry = main.getName().replace('.', '/') + ".class";
        try (InputStream code = Objects.requireNonNull(main.getResourceAsStream("/" + entry));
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
