package dev.millrace.internal.exec.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The versions that cached work depends on. */
public final class Versions {
    /** The layout of the work folder. Work in another layout is never read. */
    static final int FORMAT = 1;

    /**
     * Raise this whenever a task or a kernel would give another result for the same parameters and inputs.
     * {@code RecordedResultsTest} fails if that is forgotten.
     */
    private static final int KERNELS = 11;

    private static final Properties BUILT = load();

    private Versions() {}

    public static String millrace() {
        return requireNonNull(BUILT.getProperty("millrace"));
    }

    public static String duckdb() {
        return requireNonNull(BUILT.getProperty("duckdb"));
    }

    static String ofResults() {
        return "Millrace " + millrace() + ", kernels " + KERNELS + ", DuckDB " + duckdb();
    }

    private static Properties load() {
        try (InputStream stream = Versions.class.getResourceAsStream("versions.properties")) {
            Properties properties = new Properties();
            properties.load(stream);
            return properties;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
