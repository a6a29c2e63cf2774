package dev.millrace.write;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.files.ContentHash;
import dev.millrace.files.Disk;
import dev.millrace.store.WorkFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Map<Output.Rendered, Path> drafts = new LinkedHashMap<>();
        try {
            outputs.forEach(rendered -> writing(rendered, () -> draft(rendered, drafts)));
            drafts.forEach((rendered, draft) -> writing(rendered, () -> {
                Destination destination = rendered.output().destination();
                destination.replace(draft, work);
                work.receipts().record(rendered.output().target(), contents(rendered), destination.stamp());
            }));
        } catch (MillraceException fault) {
            drafts.forEach((rendered, draft) -> writing(rendered, () -> {
                work.disk().delete(draft);
                rendered.output().destination().recover(work.disk());
            }));
            throw fault;
        }
        return drafts.keySet().stream().map(Output.Rendered::output).collect(Collectors.toSet());
    }

    private void draft(Output.Rendered rendered, Map<Output.Rendered, Path> drafts) throws IOException {
        Output output = rendered.output();
        Destination destination = output.destination();
        Path draft = Destination.beside(output.target(), "draft");
        work.disk().delete(draft);
        destination.recover(work.disk());
        if (work.receipts().isCurrent(output.target(), contents(rendered), destination.stamp())) {
            return;
        }
        destination.obstacle().ifPresent(obstacle -> {
            throw MillraceException.failure(output.path().place(), obstacle);
        });
        work.beforeWriting();
        work.disk().createFolders(Disk.parent(draft));
        drafts.put(rendered, draft);
        destination.draft(rendered.pieces(), draft, work);
    }

    private static String contents(Output.Rendered rendered) {
        return ContentHash.of(rendered.pieces().stream()
                .map(piece -> piece.folder() + "/" + piece.file().hash())
                .collect(joining("\n")));
    }

    private interface Action {
        void run() throws IOException;
    }

    private static void writing(Output.Rendered rendered, Action action) {
        try {
            action.run();
        } catch (IOException e) {
            throw MillraceException.cannot("write " + rendered.output().path(), e);
        }
    }
}
