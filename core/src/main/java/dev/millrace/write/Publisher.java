package dev.millrace.write;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.files.ContentHash;
import dev.millrace.files.Disk;
import dev.millrace.store.WorkFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Publishes the outputs of a run that has succeeded. All are drafted before any is replaced. */
public final class Publisher {
    private final WorkFolder work;

    public Publisher(WorkFolder work) {
        this.work = work;
    }

    /** Returns the outputs that were replaced. The others already held these rows. */
    public Set<Output> publish(List<Output.Rendered> outputs) {
        // A crash after the receipt leaves only the lock file, and one before it leaves an output that is not current.
        List<Output.Rendered> due = outputs.stream()
                .filter(rendered -> !isCurrent(rendered) || Files.exists(OutputLock.fileOf(rendered.output())))
                .toList();
        draftThenReplace(due, 0);
        return due.stream().map(Output.Rendered::output).collect(Collectors.toSet());
    }

    /** Whether an output already holds these rows. */
    public boolean isCurrent(Output.Rendered rendered) {
        Output output = rendered.output();
        try {
            return work.receipts()
                    .isCurrent(
                            output.target(),
                            contents(rendered),
                            output.destination().stamp());
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Each output is locked and drafted on the way in, and replaced on the way out. */
    private void draftThenReplace(List<Output.Rendered> due, int index) {
        if (index == due.size()) {
            return;
        }
        Output.Rendered rendered = due.get(index);
        Output output = rendered.output();
        Destination destination = output.destination();
        Path draft = Destination.beside(output.target(), "draft");
        try (OutputLock lock = OutputLock.take(output, work.disk())) {
            tidy(destination, draft, lock.disk());
            destination.obstacle().ifPresent(obstacle -> {
                throw MillraceException.failure(output.path().place(), obstacle);
            });
            try {
                destination.draft(rendered.pieces(), draft, work);
                draftThenReplace(due, index + 1);
                destination.replace(draft, work);
                // What was removed stays removed before the receipt says that all is done.
                work.disk().storage().sync(Disk.parent(draft));
                work.receipts().record(output.target(), contents(rendered), destination.stamp());
            } finally {
                tidy(destination, draft, lock.disk());
            }
        } catch (IOException e) {
            throw MillraceException.cannot("write " + output.path(), e);
        }
    }

    private static void tidy(Destination destination, Path draft, Disk disk) throws IOException {
        disk.delete(draft);
        destination.recover(disk);
    }

    private static String contents(Output.Rendered rendered) {
        return ContentHash.of(rendered.pieces().stream()
                .map(piece -> piece.folder() + "/" + piece.file().hash())
                .collect(joining("\n")));
    }
}
