package dev.millrace.internal.hadoop;

import dev.millrace.error.MillraceException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;

/**
 * Translates Hadoop's exceptions. Only a definite answer about a path, such as that it is missing, stays an
 * {@code IOException}, since {@code Files} takes any of those to mean that a file does not exist.
 */
final class HadoopErrors {
    interface Action<T> {
        T run() throws IOException;
    }

    private HadoopErrors() {}

    static <T> T translating(Path path, Action<T> action) throws IOException {
        try {
            return action.run();
        } catch (FileNotFoundException missing) {
            throw new NoSuchFileException(path.toString());
        } catch (PathIsNotEmptyDirectoryException notEmpty) {
            throw new DirectoryNotEmptyException(path.toString());
        } catch (org.apache.hadoop.fs.FileAlreadyExistsException | ParentNotDirectoryException inTheWay) {
            throw new FileAlreadyExistsException(path.toString());
        } catch (MillraceException explained) {
            throw explained;
        } catch (IOException | RuntimeException fault) {
            throw explain(path.toString(), fault);
        }
    }

    static MillraceException explain(String location, Throwable fault) {
        String cause = Objects.toString(fault.getMessage(), fault.toString())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("[.;]?( For more details see:.*)?$", ".");
        String cannot = "cannot use " + location + ": " + cause;
        if (has(fault, UnsupportedFileSystemException.class) || has(fault, ClassNotFoundException.class)) {
            return MillraceException.mistake(cannot
                    + " Check the URL's scheme, and give Spark the jars of its connector, such as hadoop-aws for s3a.");
        }
        if (has(fault, AccessControlException.class) || has(fault, AccessDeniedException.class)) {
            return MillraceException.ofStorage(
                    cannot + " Check its permissions, and the credentials in Hadoop's configuration.");
        }
        return MillraceException.ofStorage(
                cannot + " Check the address and that the store is up, and run again; finished work is kept.");
    }

    private static boolean has(Throwable fault, Class<?> kind) {
        return Stream.iterate(fault, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }
}
