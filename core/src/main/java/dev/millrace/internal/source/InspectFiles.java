package dev.millrace.internal.source;

import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.PlanningContext;
import java.io.Serializable;
import java.util.List;

/** Inspects one file, or a batch of {@link SmallFiles}. */
record InspectFiles(List<FileInspection> files) implements Task<InspectFiles.Result> {
    record Result(List<FileFacts> facts) implements Serializable {}

    /** The facts of each file, in order. */
    static List<FileFacts> run(PlanningContext planning, List<FileInspection> files) {
        return planning
                .run(
                        "inspect",
                        SmallFiles.batches(files, FileInspection::name, FileInspection::weight),
                        batch -> new InspectFiles(List.copyOf(batch)))
                .stream()
                .flatMap(result -> result.facts().stream())
                .toList();
    }

    @Override
    public Result run(TaskContext context) {
        return new Result(files.stream().map(file -> file.run(context)).toList());
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long weight() {
        return files.stream().mapToLong(FileInspection::weight).sum();
    }
}
