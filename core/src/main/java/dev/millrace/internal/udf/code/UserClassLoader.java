package dev.millrace.internal.udf.code;

import dev.millrace.api.RowMap;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.collect.SoftCache;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the user's code, which sees the JDK and the public API but none of Millrace's own libraries.
 *
 * <p>A {@code URLClassLoader} would follow a manifest to jars that are in no key, and serve resources from a cache that
 * outlives an edit to their jar.
 */
final class UserClassLoader extends ClassLoader {
    static final String NAME = "pipeline code";
    static final String API = RowMap.class.getPackageName();

    private static final SoftCache<UserClassPath, UserClassLoader> LOADERS = new SoftCache<>();

    private final List<JarFile> jars;
    private final Map<String, DataFile> resources;

    private UserClassLoader(UserClassPath path) {
        super(NAME, getPlatformClassLoader());
        this.jars = Lists.map(path.jars(), Jars::open);
        this.resources = path.resources();
    }

    /** One loader serves all the tasks of a process, so that the classes are set up and compiled once. */
    static UserClassLoader of(UserClassPath path) {
        return LOADERS.get(path, () -> new UserClassLoader(path));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith(API + ".")) {
            return RowMap.class.getClassLoader().loadClass(name);
        }
        URL file = inJars(Jars.entryOf(name)).findFirst().orElseThrow(() -> new ClassNotFoundException(name));
        try (InputStream contents = file.openStream()) {
            byte[] bytes = contents.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    protected @Nullable URL findResource(String name) {
        return inFoldersAndJars(name).findFirst().orElse(null);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Collections.enumeration(inFoldersAndJars(name).toList());
    }

    private Stream<URL> inFoldersAndJars(String name) {
        return Stream.concat(
                Stream.ofNullable(resources.get(name))
                        .map(file -> url(LocalCodeFiles.path(file).toUri().toString(), null)),
                inJars(name));
    }

    private Stream<URL> inJars(String name) {
        return jars.stream()
                .filter(jar -> jar.getEntry(name) != null)
                .map(jar -> url("jar:" + Path.of(jar.getName()).toUri() + "!/" + name, handler(jar, name)));
    }

    private static URLStreamHandler handler(JarFile jar, String name) {
        return new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() throws IOException {
                        return jar.getInputStream(jar.getEntry(name));
                    }
                };
            }
        };
    }

    private static URL url(String address, @Nullable URLStreamHandler handler) {
        try {
            return new URL(null, address, handler);
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
