package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.stream.Stream;

/** Makes and removes whole folders. */
final class Folders {
    private Folders() {}

    /** Fills the folder with the script that {@code ${folder}} appears in, unless the folder is already there. */
    static Path makeOnce(Path folder, String script) throws IOException, SQLException {
        if (Files.notExists(folder)) {
            System.err.println("Making the data in " + folder);
            // Renamed when complete, so that data cut short by an interruption is never reused.
            Path partial = folder.resolveSibling(folder.getFileName() + ".partial");
            delete(partial);
            Files.createDirectories(partial);
            DuckDb.execute(script.replace("${folder}", DuckDb.escape(partial)));
            Files.move(partial, folder);
        }
        return folder;
    }

    static void delete(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            return;
        }
        try (Stream<Path> contents = Files.walk(folder)) {
            for (Path path : contents.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
