package dev.millrace.internal.source.format;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.PlanningContext;
import java.io.Serializable;
import java.util.List;

/** Inspects one file, or one of the {@link SmallFileBatches}. */
public record InspectFiles(List<FileInspection> files) implements Task<InspectFiles.Result> {
    record Result(List<FileMetadata> metadata) implements Serializable {}

    /** The metadata of each file, in order. */
    public static List<FileMetadata> run(PlanningContext planning, List<FileInspection> files) {
        return planning
                .run(
                        "inspect",
                        SmallFileBatches.batches(
                                files,
                                FileInspection::name,
                                file -> file.source().bytes()),
                        batch -> new InspectFiles(List.copyOf(batch)))
                .stream()
                .flatMap(result -> result.metadata().stream())
                .toList();
    }

    @Override
    public Result run(TaskContext context) {
        return new Result(Lists.map(files, file -> file.format().inspect(context, file)));
    }

    @Override
    public long weight() {
        return files.stream().mapToLong(file -> file.source().bytes()).sum();
    }
}
