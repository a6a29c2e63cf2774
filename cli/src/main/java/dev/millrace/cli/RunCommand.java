package dev.millrace.cli;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.millrace.internal.base.files.UserPaths;
import dev.millrace.internal.base.text.Words;
import dev.millrace.result.RunSummary;
import dev.millrace.result.StepNote;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Brings tables up to date, running only the tasks whose inputs have changed.")
final class RunCommand implements Runnable {
    @Mixin
    private PipelineOptions options = new PipelineOptions();

    @Mixin
    private VerboseOption verbose = new VerboseOption();

    @Parameters(
            index = "1..*",
            paramLabel = "TABLE",
            description = "The tables to make. Default: all that have a 'write'.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--json", description = "Prints the summary as one JSON object on standard output.")
    private boolean json;

    @Override
    public void run() {
        long start = System.nanoTime();
        RunSummary summary;
        // Ctrl-C needs no cleanup, since a run is safe to kill. The hook only prints how to resume.
        Thread interruptNotice = new Thread(() -> {
            options.err().println("\nInterrupted. The same command resumes the run.");
            // Any later error is caused by the shutdown, so hide it.
            options.err().close();
        });
        Runtime.getRuntime().addShutdownHook(interruptNotice);
        try (ProgressDisplay display = verbose.display(options.err())) {
            summary = options.commands().run(display, tables, options::rememberWorkFolder);
        } finally {
            removeHook(interruptNotice);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        summary.sources().stream()
                .filter(source -> source.rejects().isPresent())
                .forEach(source -> options.err().println(describe(source)));
        summary.remarks()
                .forEach(note -> options.err().println(Words.printable(note.table() + ": " + note.sentence())));
        summary.targets().forEach(table -> options.err().println(describe(table)));
        options.err()
                .println(
                        summary.tasksRun() == 0
                                ? "Up to date: no task ran, " + Words.count(summary.tasksReused(), "task") + " reused."
                                : String.format(
                                        Locale.ROOT,
                                        "Done in %.1f s: %s run, %,d reused.",
                                        seconds,
                                        Words.count(summary.tasksRun(), "task"),
                                        summary.tasksReused()));
        if (json) {
            options.out().println(json(summary, seconds));
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is already running.
        }
    }

    private static String describe(RunSummary.Target table) {
        String where = table.output()
                .map(RunCommand::display)
                .or(() -> table.databaseTable().map(name -> "the table " + Words.printable(name)))
                .map(output -> (table.replaced() ? " written to " : " already in ") + output)
                .orElse("");
        return table.name() + ": " + Words.count(table.rows(), "row") + where;
    }

    private static String describe(RunSummary.Source source) {
        return String.format(
                Locale.ROOT,
                "%s: %s read, %,d kept, %,d rejected%s",
                source.name(),
                Words.count(source.kept() + source.rejected(), "row"),
                source.kept(),
                source.rejected(),
                source.rejects()
                        .filter(path -> source.rejected() > 0)
                        .map(path -> " (see " + display(path) + ")")
                        .orElse(""));
    }

    private static String display(Path path) {
        return UserPaths.display(path, Path.of("").toAbsolutePath());
    }

    private static JsonObject json(RunSummary summary, double seconds) {
        JsonObject tasks = new JsonObject();
        tasks.addProperty("run", summary.tasksRun());
        tasks.addProperty("reused", summary.tasksReused());
        JsonObject tables = new JsonObject();
        for (RunSummary.Source source : summary.sources()) {
            JsonObject entry = new JsonObject();
            entry.addProperty("rows", source.kept());
            entry.addProperty("rejected", source.rejected());
            entry.addProperty("read", source.kept() + source.rejected());
            source.rejects().ifPresent(path -> entry.addProperty("rejects", path.toString()));
            tables.add(source.name(), entry);
        }
        for (RunSummary.Target table : summary.targets()) {
            JsonObject entry = Objects.requireNonNullElseGet(tables.getAsJsonObject(table.name()), JsonObject::new);
            entry.addProperty("rows", table.rows());
            entry.asMap().putIfAbsent("rejected", new JsonPrimitive(0));
            entry.addProperty("unlabelled", table.unlabelled());
            table.output().ifPresent(path -> entry.addProperty("path", path.toString()));
            table.databaseTable().ifPresent(name -> entry.addProperty("table", name));
            tables.add(table.name(), entry);
        }
        for (StepNote note : summary.remarks()) {
            JsonObject entry = tables.asMap()
                    .computeIfAbsent(note.table(), name -> new JsonObject())
                    .getAsJsonObject();
            entry.asMap()
                    .computeIfAbsent(note.topic(), topic -> new JsonArray())
                    .getAsJsonArray()
                    .add(new Gson().toJsonTree(new TreeMap<>(note.facts())));
        }
        JsonObject all = new JsonObject();
        all.add("tasks", tasks);
        all.add("tables", tables);
        all.addProperty("seconds", Math.round(seconds * 1000) / 1000.0);
        return all;
    }
}
