package dev.millrace.run;

import dev.millrace.files.Disk;
import dev.millrace.pipeline.BoundPipeline;
import dev.millrace.plan.Blocks;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Planner;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Table;
import dev.millrace.write.Output;
import dev.millrace.write.Publisher;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Plans some tables down to their rendered outputs, with the rejected rows of the files under them. */
record Targets(BoundPipeline pipeline, Planner planner) {
    /** A table with all its tasks done. */
    record Finished(String name, long rows, Optional<Output.Rendered> rendered) {}

    Finished finish(BoundTable bound) {
        Table table = planner.table(bound);
        Planning planning = planner.planning(bound.name());
        Optional<Output.Rendered> rendered =
                Optional.ofNullable(pipeline.outputs().get(bound.name())).map(output -> output.render(planning, table));
        long rows = rendered.map(Output.Rendered::rows)
                .orElseGet(() -> Blocks.store(planning, "store", table).rows());
        return new Finished(bound.name(), rows, rendered);
    }

    /** The tables whose files have been used so far. */
    List<BoundPipeline.Source> sourcesUsed() {
        return pipeline.sources().stream()
                .filter(source -> planner.hasStarted(source.name()))
                .toList();
    }

    Optional<Output.Rendered> rejects(BoundPipeline.Source source) {
        return source.rejects()
                .map(output -> output.render(
                        planner.planning(source.name()).within("rejects"),
                        source.intake().rejects()));
    }

    /** Finishes the tables, and only then publishes all their outputs. */
    RunSummary run(List<BoundTable> tables, Publisher publisher, RunningStages stages, Disk disk) {
        List<Finished> finished = planner.inParallel(tables, this::finish);
        List<BoundPipeline.Source> sources = sourcesUsed();
        List<Output.Rendered> outputs =
                finished.stream().flatMap(table -> table.rendered().stream()).toList();
        Set<Output> replaced = publish(outputs, !outputs.isEmpty(), publisher, disk);
        return new RunSummary(
                stages.tasksRun(),
                stages.tasksReused(),
                sources.stream()
                        .map(source -> new RunSummary.Source(
                                source.name(),
                                source.intake().kept(),
                                source.intake().rejected(),
                                source.rejects().map(Output::target)))
                        .toList(),
                finished.stream()
                        .map(table -> new RunSummary.Target(
                                table.name(),
                                table.rows(),
                                planner.unlabelled(table.name()),
                                table.rendered()
                                        .map(rendered -> rendered.output().target()),
                                table.rendered()
                                        .filter(rendered -> replaced.contains(rendered.output()))
                                        .isPresent()))
                        .toList(),
                planner.remarks());
    }

    /**
     * Publishes some outputs with the rejected rows, and returns those that were replaced.
     *
     * @param releases whether any rows leave Millrace
     */
    Set<Output> publish(List<Output.Rendered> outputs, boolean releases, Publisher publisher, Disk disk) {
        if (releases) {
            planner.duties().forEach(duty -> duty.accept(disk));
        }
        return publisher.publish(Stream.concat(
                        sourcesUsed().stream().flatMap(source -> rejects(source).stream()), outputs.stream())
                .toList());
    }

    /** Goes as far with the tables as the store allows. */
    void lookUp(List<BoundTable> tables, StoredStages stages, Publisher publisher) {
        BiConsumer<String, Optional<Output.Rendered>> check =
                (label, output) -> output.filter(rendered -> !publisher.isCurrent(rendered))
                        .ifPresent(rendered -> stages.mustPublish(
                                label, rendered.output().path().value()));
        planner.inParallel(
                tables,
                table -> stages.attempt(
                        table.name() + (pipeline.outputs().containsKey(table.name()) ? ": write" : ": store"),
                        () -> check.accept(table.name(), finish(table).rendered())));
        for (BoundPipeline.Source source : sourcesUsed()) {
            String label = source.name() + ", rejects";
            stages.attempt(label + ": write", () -> check.accept(label, rejects(source)));
        }
    }
}
