package dev.millrace.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.UserPaths;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.source.FileSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Where a report goes. It replaces nothing but an earlier report.
 *
 * @param path as the user gave it
 */
public record ReportFile(Path path, Path target) {
    /** The start of every report. */
    public static final String MARKER = "<!doctype html>\n<!-- A Millrace report -->\n";

    static ReportFile at(Path path, Path workFolder) {
        ReportFile page = new ReportFile(path, UserPaths.real(path.toAbsolutePath()));
        if (!DurableFiles.name(path).toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
            throw page.refusal("does not end in .html");
        }
        if (page.target.startsWith(workFolder)) {
            throw page.refusal("is in the work folder, which is only a cache");
        }
        if (Files.exists(page.target, LinkOption.NOFOLLOW_LINKS) && !page.holdsReport()) {
            throw page.refusal("exists, and is not a report");
        }
        return page;
    }

    /** Refuses a path that the pipeline reads, or that lies inside one of its outputs. */
    void checkApartFrom(BoundPipeline pipeline) {
        for (FileSource source : pipeline.files()) {
            source.reading(target).ifPresent(read -> {
                throw refusal("would be read by '" + read + "' on line "
                        + read.place().line());
            });
        }
        for (FileSink output : pipeline.allOutputs()) {
            if (target.startsWith(output.target())) {
                throw refusal("is inside the output '" + output.path() + "'");
            }
        }
    }

    void write(String html, DurableFiles disk) {
        Path draft = target.resolveSibling("." + DurableFiles.name(target) + DurableFiles.DRAFT);
        try {
            disk.createFolders(DurableFiles.parent(target));
            disk.delete(draft);
            disk.write(draft, () -> Files.write(draft, html.getBytes(UTF_8)));
            DurableFiles.copyPermissions(target, draft);
            disk.rename(draft, target);
        } catch (IOException e) {
            throw MillraceException.cannot("write " + path, e);
        }
    }

    private boolean holdsReport() {
        if (!Files.isRegularFile(target)) {
            return false;
        }
        try (InputStream bytes = Files.newInputStream(target)) {
            return MARKER.equals(new String(bytes.readNBytes(MARKER.length()), UTF_8));
        } catch (IOException e) {
            throw MillraceException.cannot("read " + path, e);
        }
    }

    private MillraceException refusal(String cause) {
        return MillraceException.mistake("'" + path + "' " + cause + ". Choose another file with --output.");
    }
}
