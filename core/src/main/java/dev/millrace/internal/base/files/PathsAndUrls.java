package dev.millrace.internal.base.files;

import dev.millrace.error.MillraceException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Paths from text, which may be a URL. As in Hadoop, nothing in a URL is escaped. */
public final class PathsAndUrls {
    private static final Pattern URL = Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9+.-]+)://([^/]*)(.*)");

    private static final class Installed {
        static final Optional<RemoteFileSystem.Provider> PROVIDER = ServiceLoader.load(
                        RemoteFileSystem.Provider.class, RemoteFileSystem.Provider.class.getClassLoader())
                .findFirst();
    }

    private PathsAndUrls() {}

    public static boolean isUrl(String location) {
        return URL.matcher(location).matches();
    }

    /** The reverse of a path's {@code toString}. */
    public static Path parse(String location) {
        Matcher url = URL.matcher(location);
        if (!url.matches()) {
            return Path.of(location);
        }
        String scheme = url.group(1).toLowerCase(Locale.ROOT);
        String authority = url.group(2);
        String path = url.group(3).isEmpty() ? "/" : url.group(3);
        // A password may have a slash in it, and so run on into the path.
        if (location.matches("(?s)[^/]*//[^/@]*:(?!\\d+/)[^@]*@.*")) {
            throw MillraceException.mistake(
                    "this " + scheme + " URL holds a password. Put credentials in Hadoop's configuration instead.");
        }
        if (scheme.equals("file") && authority.isEmpty()) {
            return Path.of(path);
        }
        if (Installed.PROVIDER.isEmpty()) {
            throw MillraceException.mistake(
                    "'" + location
                            + "' is a URL, which only Hadoop's libraries can reach. Use a local path, or run with --engine spark.");
        }
        return Installed.PROVIDER.get().path(scheme, authority, path);
    }
}
