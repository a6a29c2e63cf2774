package dev.millrace.internal.pipeline;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.database.DatabaseSource;
import dev.millrace.internal.database.TargetTable;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.StageNotRun;
import dev.millrace.internal.sink.DatabaseSink;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.sink.Sink;
import dev.millrace.internal.source.FileSource;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.source.table.ReadRules;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.step.features.FeatureCatalogue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A pipeline with no mistakes.
 *
 * @param waiting by name, the tables that are left out as their columns are not known yet, with what each waits for
 * @param files what it reads from files
 * @param databaseSources what it reads from databases
 * @param outputs by the name of their table
 * @param reads the files of each table that reads some, by its name
 * @param scope binds steps to other rows, as scoring does
 */
public record BoundPipeline(
        List<BoundTable> tables,
        Map<String, StageNotRun> waiting,
        List<Source> sources,
        List<FileSource> files,
        List<DatabaseSource> databaseSources,
        Map<String, Sink> outputs,
        FeatureCatalogue features,
        RowLengths rowLengths,
        OrderUse orderUse,
        Map<String, List<CheckedStep>> checkedSteps,
        Map<String, FileSource.Bound> reads,
        BindingScope scope) {
    /** How rows that are added to a table are read. */
    public ReadRules rulesOf(BoundTable table) {
        FileSource.Bound read = reads.get(table.name());
        return read == null ? ReadRules.NONE : read.rules().get();
    }

    /** A table's own steps, one for each that was written. */
    public List<CheckedStep> stepsOf(BoundTable table) {
        return checkedSteps.getOrDefault(table.name(), List.of());
    }

    /**
     * A table that reads files or has steps that may reject rows, and where its rejected rows go.
     *
     * @param counters the row counts of its files, if any, and then of its steps. They are known once the table has
     *     been planned
     */
    public record Source(String name, List<Supplier<RowCounts>> counters, Optional<FileSink> rejects) {
        public RowCounts rowCounts() {
            return counters.stream().map(Supplier::get).reduce(RowCounts::then).orElseThrow();
        }
    }

    /** The files and folders of tables, and those of rejected rows. */
    public List<FileSink> allOutputs() {
        List<FileSink> rejects =
                sources.stream().flatMap(source -> source.rejects().stream()).toList();
        return Lists.concat(Lists.ofType(outputs.values(), FileSink.class), rejects);
    }

    /** Refuses a further output that would replace or join an input, one of {@code moreInputs}, or an output. */
    public void checkApart(FileSink output, List<FileSource> moreInputs) {
        Diagnostics mistakes = new Diagnostics();
        OutputConflicts.checkFile(output, allOutputs(), Lists.concat(files, moreInputs), mistakes);
        mistakes.throwIfAny();
    }

    /** Checks the tables in databases that these write. Only commands that would write them need their servers. */
    public void checkDatabases(List<BoundTable> written) {
        List<TargetTable> targets = written.stream()
                .flatMap(table -> outputs.get(table.name()) instanceof DatabaseSink output
                        ? Stream.of(output.target())
                        : Stream.empty())
                .toList();
        OutputConflicts.checkTables(targets, databaseSources);
    }

    /** The rows before a step of a table, or of one that it is from. */
    public PlannedTable rowsBefore(PlanningContext planning, BoundTable table, CheckedStep step) {
        List<CheckedStep> own = stepsOf(table);
        List<Integer> found = Lists.indicesWhere(
                own.size(),
                i -> own.get(i).verb().equals(step.verb()) && own.get(i).label().equals(step.label()));
        if (found.isEmpty()) {
            return rowsBefore(planning, table.from().orElseThrow(), step);
        }
        PlannedTable rows = table.source().apply(planning);
        for (CheckedStep earlier : own.subList(0, found.get(0))) {
            rows = earlier.bound().plan(planning.within(earlier.label()), rows);
        }
        return rows;
    }

    /** A table that the user names in a command. */
    public BoundTable table(String name) {
        return tables.stream()
                .filter(table -> Sql.sameName(table.name(), name))
                .findFirst()
                .orElseThrow(() -> MillraceException.mistake("the pipeline has no table '" + name + "'. "
                        + NameSuggestions.hint(
                                name, Lists.concat(Lists.map(tables, BoundTable::name), waiting.keySet()))));
    }

    /** Those of the named tables that are left out, as their definitions spell them. */
    public List<String> waitingAmong(List<String> names) {
        return Lists.filter(waiting.keySet(), name -> Sql.hasName(names, name));
    }

    /** The named tables, or with no names, all that have a {@code write}, but none that is left out. */
    public List<BoundTable> targets(List<String> names) {
        return names.isEmpty()
                ? Lists.filter(tables, table -> outputs.containsKey(table.name()))
                : names.stream()
                        .filter(name -> waitingAmong(List.of(name)).isEmpty())
                        .map(this::table)
                        .distinct()
                        .toList();
    }
}
