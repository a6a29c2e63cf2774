package dev.millrace.internal.session;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.step.insights.ReleaseLedger;
import dev.millrace.result.FreedSpace;
import dev.millrace.result.Progress;
import dev.millrace.result.RunSummary;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The commands on a pipeline file that have work to do even if it cannot be checked against its inputs, and so do not start
 * from a {@link PipelineRunner}. Each locks the work folder while it lasts, and may throw {@link MillraceException}.
 */
public record MaintenanceCommands(Path file, RunOptions options) {
    /** Checks a pipeline and {@linkplain PipelineRunner#run runs} it, leaving a note of how that went for {@link #report}. */
    public RunSummary run(Progress progress, List<String> names) {
        try (CommandContext shop = CommandContext.open(file, options)) {
            ExecutingStageRunner stages = shop.running(progress, ExecutingStageRunner.Results.KEPT);
            return stages.log()
                    .keep(
                            shop.work(),
                            options.engine(),
                            names,
                            shop.optionsToRecord(),
                            () -> new PipelineRunner(shop, progress, stages).run(names));
        }
    }

    /**
     * Writes a page about the last run. Its figures are cached tasks of its own: it runs no step, and publishes nothing.
     *
     * @param notes hears which options are taken from that run
     * @param html gives the text of the page, which must start with {@link ReportFile#MARK}
     */
    public void report(Progress progress, Consumer<String> notes, Path page, Function<RunReport, String> html) {
        try (CommandContext shop = CommandContext.openLikeLastRun(file, options, notes)) {
            ReportFile target = ReportFile.at(page, shop.work().path());
            target.write(
                    html.apply(new ReportBuilder(shop, progress).gather(target)),
                    shop.work().disk());
        }
    }

    /**
     * Frees the cached work that a run would not use. While that is not known yet, the last run's work stays too. It runs
     * no task, so it works on a full disk.
     */
    public FreedSpace clean() {
        try (CommandContext shop = CommandContext.open(file, options)) {
            CachedStageRunner stored = new CachedStageRunner(shop.work(), shop.times());
            // What the outputs hold has no bearing on this, so no server is asked.
            stored.attempt("", () -> OutputPlanner.lookUp(shop, shop.bind(stored), List.of(), stored, output -> true));
            Set<String> wanted = new HashSet<>(stored.keys());
            if (stored.isComplete()) {
                shop.work().history().forgetAllBut(wanted);
            } else {
                wanted.addAll(shop.work().history().keys());
            }
            return shop.work().keepOnly(wanted);
        }
    }

    /** The releases of a table's insights, oldest first. */
    public List<ReleaseLedger.Entry> releases(String table) {
        try (CommandContext shop = CommandContext.open(file, options)) {
            return shop.ledger(table).entries();
        }
    }

    /** Removes a release that was never sent, so that later ones are no longer compared with it. */
    public void forget(String table, int release) {
        try (CommandContext shop = CommandContext.open(file, options)) {
            ReleaseLedger ledger = shop.ledger(table);
            ReleaseLedger.Entry entry = ledger.entries().stream()
                    .filter(recorded -> recorded.number() == release)
                    .findFirst()
                    .orElseThrow(() -> MillraceException.mistake(
                            "'" + table + "' has no release " + release + ". Leave the number out to list them."));
            ledger.forget(entry, shop.work().disk());
        }
    }
}
