package dev.millrace.internal.base.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.SourceText;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Paths that the user wrote in a pipeline. */
public final class UserPaths {
    private UserPaths() {}

    /**
     * The absolute path that the user means.
     *
     * @param base the absolute folder of the pipeline file */
    public static Path resolve(SourceText path, Path base) {
        try {
            Path resolved =
                    PathsAndUrls.isUrl(path.value()) ? PathsAndUrls.parse(path.value()) : base.resolve(path.value());
            // After a link, .. leads to the parent of the link's target, so it cannot simply be cancelled.
            return path.value().contains("..") ? real(resolved) : resolved.normalize();
        } catch (MillraceException e) {
            throw e.kind() == MillraceException.Kind.MISTAKE ? path.mistake(String.valueOf(e.getMessage())) : e;
        } catch (InvalidPathException e) {
            throw path.mistake("'" + path + "' is not a valid path: " + e.getReason() + ".");
        }
    }

    /** An absolute path with the links resolved in as much of it as exists. */
    public static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : real(parent).resolve(DurableFiles.name(path)).normalize();
        }
    }

    /** How to name a file to the user: from the pipeline's folder if it is below it. */
    public static String display(Path path, Path base) {
        return (path.startsWith(base) ? base.relativize(path) : path).toString();
    }

    /** The name of a pipeline file without its suffix. */
    public static String stem(Path pipeline) {
        return DurableFiles.name(pipeline).replaceFirst("(?<=.)\\.ya?ml$", "");
    }

    /** Where a pipeline keeps something for a table. A name may hold anything, but stays one segment. */
    public static Path beside(String kind, Path pipeline, String table) {
        return pipeline.resolveSibling(kind + "/" + stem(pipeline) + "/"
                + URLEncoder.encode(table, UTF_8).replaceFirst("^\\.", "%2E"));
    }
}
