package dev.millrace.internal.sink;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.database.TableLoad;
import dev.millrace.internal.database.TableLoader;
import dev.millrace.internal.exec.store.WorkFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Publishes the outputs of a run that has succeeded. All are drafted before any is replaced. */
public record Publisher(WorkFolder work) {
    /** Returns the outputs that were replaced. The others already held these rows. */
    public Set<Sink.Ready> publish(List<Sink.Ready> outputs) {
        // A crash after the receipt leaves only the lock file, and one before it leaves an output that is not current.
        List<FileSink.Rendered> due = only(FileSink.Rendered.class, outputs)
                .filter(rendered -> !isCurrent(rendered) || Files.exists(OutputLock.fileOf(rendered.output())))
                .toList();
        List<TableLoad> loads = only(DatabaseSink.Rendered.class, outputs)
                .map(DatabaseSink.Rendered::load)
                .toList();
        Set<Sink.Ready> replaced = new HashSet<>(due);
        // A commit is likelier to fail than a rename, so the tables go first.
        Runnable loadTables =
                () -> TableLoader.load(loads).forEach(load -> replaced.add(new DatabaseSink.Rendered(load)));
        draftThenReplace(due, 0, loadTables);
        return replaced;
    }

    private static <T> Stream<T> only(Class<T> kind, List<Sink.Ready> outputs) {
        return outputs.stream().filter(kind::isInstance).map(kind::cast);
    }

    /** Whether an output already holds these rows. */
    public boolean isCurrent(Sink.Ready ready) {
        if (ready instanceof DatabaseSink.Rendered table) {
            return table.load().target().holds(table.load().pieces());
        }
        FileSink.Rendered rendered = (FileSink.Rendered) ready;
        FileSink output = rendered.output();
        try {
            String stamp = output.destination().stamp();
            return work.receipts().isCurrent(output.target(), contents(rendered), stamp);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Locks and drafts each output before recursing, and replaces it afterwards, so that all drafts come first. */
    private void draftThenReplace(List<FileSink.Rendered> due, int index, Runnable onceDrafted) {
        if (index == due.size()) {
            onceDrafted.run();
            return;
        }
        FileSink.Rendered rendered = due.get(index);
        FileSink output = rendered.output();
        Destination destination = output.destination();
        Path draft = Destination.beside(output.target(), "draft");
        try (OutputLock lock = OutputLock.take(output, work.disk())) {
            tidy(destination, draft, lock.disk());
            checkFree(output);
            try {
                destination.draft(rendered, draft, work);
                // From here on, the draft turns away a run that would write in the folder. One may have come before.
                checkFree(output);
                draftThenReplace(due, index + 1, onceDrafted);
                destination.replace(draft, work);
                // What was removed stays removed before the receipt says that all is done.
                work.disk().storage().sync(DurableFiles.parent(draft));
                work.receipts().record(output.target(), contents(rendered), destination.stamp());
            } finally {
                tidy(destination, draft, lock.disk());
            }
        } catch (IOException e) {
            throw MillraceException.cannot("write " + output.path(), e);
        }
    }

    private static void checkFree(FileSink output) {
        output.conflict().ifPresent(conflict -> {
            throw MillraceException.failure(output.path().place(), conflict);
        });
    }

    private static void tidy(Destination destination, Path draft, DurableFiles disk) throws IOException {
        disk.delete(draft);
        destination.recover(disk);
    }

    private static String contents(FileSink.Rendered rendered) {
        String marker = rendered.output().isFolder() ? rendered.marker().json() : "";
        return ContentHash.of(rendered.pieces().stream()
                .map(piece -> piece.folder() + "/" + piece.file().hash())
                .collect(joining("\n", marker, "")));
    }
}
