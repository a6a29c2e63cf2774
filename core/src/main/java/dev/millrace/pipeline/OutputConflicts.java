package dev.millrace.pipeline;

import dev.millrace.error.Mistakes;
import dev.millrace.error.Text;
import dev.millrace.read.FileSource;
import dev.millrace.write.Output;
import java.util.Collection;
import java.util.List;

/** Refuses outputs that would replace an input, become one on the next run, or overwrite each other. */
final class OutputConflicts {
    private OutputConflicts() {}

    static void check(List<Output> outputs, Collection<FileSource> sources, Mistakes mistakes) {
        for (int i = 0; i < outputs.size(); i++) {
            Output output = outputs.get(i);
            Text path = output.path();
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
