package dev.millrace.error;

import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.result.SourceLocation;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An error that the user can fix. Its message gives the place, the cause and the remedy, and is shown as it is. */
public final class MillraceException extends RuntimeException {
    public enum Kind {
        /** The pipeline or the command is wrong. Nothing has been written. */
        MISTAKE,
        /** The data is bad, or the run could not finish. */
        FAILURE
    }

    private final Kind kind;
    private final @Nullable SourceLocation place;
    private final boolean isOfStorage;

    private MillraceException(
            Kind kind,
            @Nullable SourceLocation place,
            String message,
            @Nullable IOException cause,
            boolean isOfStorage) {
        super((place == null ? "" : place + ": ") + SecretMasker.hide(message), cause);
        this.kind = kind;
        this.place = place;
        this.isOfStorage = isOfStorage;
    }

    public static MillraceException mistake(SourceLocation place, String message) {
        return new MillraceException(Kind.MISTAKE, place, message, null, false);
    }

    public static MillraceException mistake(String message) {
        return new MillraceException(Kind.MISTAKE, null, message, null, false);
    }

    public static MillraceException failure(SourceLocation place, String message) {
        return new MillraceException(Kind.FAILURE, place, message, null, false);
    }

    public static MillraceException failure(String message) {
        return new MillraceException(Kind.FAILURE, null, message, null, false);
    }

    /**
     * A failure of the file system.
     *
     * @param action what was being done, such as "read data.csv" */
    public static MillraceException cannot(String action, IOException cause) {
        return new MillraceException(Kind.FAILURE, null, "cannot " + action + ": " + reason(cause), cause, true);
    }

    /** A failure of a disk or a store that did not come as an {@code IOException}. */
    public static MillraceException ofStorage(String message) {
        return new MillraceException(Kind.FAILURE, null, message, null, true);
    }

    /** Whether a disk or a store is at fault and not the data, so that another attempt or machine may succeed. */
    public boolean isOfStorage() {
        return isOfStorage;
    }

    private static String reason(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission to " + cause.getMessage() + " is denied. Check its owner and mode.";
        }
        if (cause instanceof NoSuchFileException) {
            return cause.getMessage() + " does not exist.";
        }
        if (cause instanceof FileAlreadyExistsException || cause instanceof NotDirectoryException) {
            return cause.getMessage() + " is in the way. Move it, or choose another path.";
        }
        return cause.getMessage() + ". Mend that and run again; finished work is kept.";
    }

    public Kind kind() {
        return kind;
    }

    public Optional<SourceLocation> place() {
        return Optional.ofNullable(place);
    }
}
