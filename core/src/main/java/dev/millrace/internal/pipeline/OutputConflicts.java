package dev.millrace.internal.pipeline;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.source.FileSource;
import java.util.Collection;
import java.util.List;

/** Refuses outputs that would replace an input, become one on the next run, or overwrite each other. */
final class OutputConflicts {
    private OutputConflicts() {}

    static void check(List<FileSink> outputs, Collection<FileSource> sources, Diagnostics mistakes) {
        for (int i = 0; i < outputs.size(); i++) {
            FileSink output = outputs.get(i);
            SourceText path = output.path();
            sources.stream()
                    .flatMap(source ->
                            source.reading(output.sampleFile()).or(() -> source.reading(output.target())).stream())
                    .findFirst()
                    .ifPresent(
                            read -> mistakes.add(
                                    path.place(),
                                    "'" + path + "' is also read, by '" + read + "' on line "
                                            + read.place().line()
                                            + ", and Millrace never replaces an input. Write somewhere else; to use a table's rows in another, use 'from'."));
            outputs.subList(0, i).stream()
                    .filter(other -> other.target().startsWith(output.target())
                            || output.target().startsWith(other.target()))
                    .findFirst()
                    .ifPresent(other -> mistakes.add(
                            path.place(),
                            "'" + path + "' overlaps '" + other.path() + "', which line "
                                    + other.path().place().line() + " writes. Give each table a path of its own."));
        }
    }
}
