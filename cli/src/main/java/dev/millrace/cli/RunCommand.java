package dev.millrace.cli;

import com.google.gson.JsonObject;
import dev.millrace.files.UserPaths;
import dev.millrace.run.RunSummary;
import dev.millrace.run.Runner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Brings tables up to date, running only the tasks whose inputs have changed.")
final class RunCommand implements Runnable {
    @Mixin
    private PipelineOptions options = new PipelineOptions();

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
        try (Display display = Display.on(options.err());
                Runner runner = options.open(display)) {
            summary = runner.run(tables);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        summary.tables().forEach(table -> options.err().println(describe(table)));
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

    private static String describe(RunSummary.TableSummary table) {
        String where = table.output()
                .map(path -> (table.replaced() ? " written to " : " already in ")
                        + UserPaths.display(Path.of(path), Path.of("").toAbsolutePath()))
                .orElse("");
        String dropped = table.unlabelled() == 0
                ? ""
                : " (" + Words.count(table.unlabelled(), "row") + " dropped: label not known yet)";
        return table.name() + ": " + Words.count(table.rows(), "row") + where + dropped;
    }

    private static JsonObject json(RunSummary summary, double seconds) {
        JsonObject tasks = new JsonObject();
        tasks.addProperty("run", summary.tasksRun());
        tasks.addProperty("reused", summary.tasksReused());
        JsonObject tables = new JsonObject();
        for (RunSummary.TableSummary table : summary.tables()) {
            JsonObject entry = new JsonObject();
            entry.addProperty("rows", table.rows());
            entry.addProperty("rejected", 0);
            entry.addProperty("unlabelled", table.unlabelled());
            table.output().ifPresent(path -> entry.addProperty("path", path));
            tables.add(table.name(), entry);
        }
        JsonObject all = new JsonObject();
        all.add("tasks", tasks);
        all.add("tables", tables);
        all.addProperty("seconds", Math.round(seconds * 1000) / 1000.0);
        return all;
    }
}
