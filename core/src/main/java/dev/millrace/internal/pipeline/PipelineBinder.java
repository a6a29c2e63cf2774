package dev.millrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.UserAggregates;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.database.JdbcDrivers;
import dev.millrace.internal.database.TargetTable;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.exec.store.FileHashCache;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ColumnsNotKnown;
import dev.millrace.internal.plan.OutputFile;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.StageNotRun;
import dev.millrace.internal.sink.DatabaseSink;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.sink.OutputOwner;
import dev.millrace.internal.sink.Sink;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.step.features.FeatureCatalogue;
import dev.millrace.internal.udf.code.UserCodeBase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Checks a pipeline against the columns of its files. It reads those files, but writes no output. */
public final class PipelineBinder implements BindingScope {
    private final PipelineSpec pipeline;
    private final Diagnostics mistakes;
    private final DuckDb database;
    private final Namespace namespace;
    private final FeatureCatalogue features;
    private final List<BoundPipeline.Source> countedTables = new ArrayList<>();
    private final Map<String, RejectCollector> rejectCollectors = new HashMap<>();
    private final ExpressionBinder expressions;
    private final SourceBinder sources;
    private final StepBinder steps;
    private final FileHashCache fileHashes;
    private final JdbcDrivers drivers;
    private final List<BoundTable> tables = new ArrayList<>();
    private final OrderUse orders = new OrderUse();
    private final Map<String, Sink> outputs = new LinkedHashMap<>();
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final Map<String, StageNotRun> waiting = new LinkedHashMap<>();

    public PipelineBinder(
            PipelineSpec pipeline, Diagnostics mistakes, DuckDb database, Planner planner, FileHashCache fileHashes) {
        UserCodeBase code =
                new UserCodeBase(pipeline.code(), pipeline.folder(), planner.planning("code"), fileHashes, mistakes);
        this.fileHashes = fileHashes;
        this.pipeline = pipeline;
        this.mistakes = mistakes;
        this.database = database;
        this.drivers = new JdbcDrivers(code::libraries, pipeline.times().zone());
        this.expressions = new ExpressionBinder(database, times(), mistakes);
        this.sources = new SourceBinder(this, planner, drivers);
        this.steps = new StepBinder(this, sources, orders);
        this.namespace = new Namespace(mistakes);
        this.features = new FeatureCatalogue(this, pipeline.features(), pipeline.unreadableFeatures());
        shared.put(FeatureCatalogue.class, features);
        shared.put(UserCodeBase.class, code);
    }

    /**
     * Binds every table and feature, but those whose columns depend on rows that the search does not compute.
     *
     * @throws MillraceException with all the mistakes, also those that {@code mistakes} already holds
     */
    public BoundPipeline bind(ColumnSearch columnSearch) {
        sources.startInspections(pipeline);
        namespace.checkDistinct(Lists.concat(pipeline.tableNames(), features.names()));
        shared.put(UserAggregates.class, new UserAggregates(pipeline.aggregates(), this));
        steps.searchWith(Optional.of(columnSearch));
        Lists.filter(pipeline.tables(), columnSearch::includes)
                .forEach(spec -> check(spec, () -> tableInAnyOrder(spec.name())));
        steps.searchWith(Optional.empty());
        pipeline.tables().forEach(spec -> check(spec, () -> bindWithOutput(spec)));
        features.checkAll();
        UsedColumns columns = new UsedColumns(tables, outputs.keySet());
        BoundPipeline bound = new BoundPipeline(
                List.copyOf(tables),
                waiting,
                List.copyOf(countedTables),
                sources.files(),
                sources.databaseSources(),
                outputs,
                features,
                new RowLengths(sources.reads(), tables, columns),
                orders,
                steps.checkedSteps(),
                sources.reads(),
                this);
        OutputConflicts.checkFiles(bound.allOutputs(), bound.files(), mistakes);
        mistakes.throwIfAny();
        sources.narrowTo(columns);
        return bound;
    }

    private void check(TableSpec spec, Runnable binding) {
        try {
            mistakes.check(binding);
        } catch (ColumnsNotKnown unknown) {
            waiting.put(spec.name().value(), unknown.awaited());
        }
    }

    private void bindWithOutput(TableSpec spec) {
        BoundTable table = tableInAnyOrder(spec.name());
        tables.add(table);
        if (spec.write().isPresent()) {
            OutputOwner owner = new OutputOwner(spec.file(), table.name());
            Sink files = FileSink.bind(spec.write().get(), owner, table.schema(), pipeline.folder(), mistakes);
            outputs.put(table.name(), files);
        } else if (spec.load().isPresent()) {
            TargetTable target = spec.load().get().bind(table.schema().columns(), drivers, mistakes);
            outputs.put(table.name(), new DatabaseSink(target));
        }
    }

    private BoundTable bind(TableSpec spec) {
        RejectCollector rejects = new RejectCollector(spec);
        BoundTable table = steps.bind(spec, start(spec, rejects), rejects);
        orders.add(table);
        rejectCollectors.put(table.name(), rejects);
        rejects.source(pipeline, mistakes).ifPresent(countedTables::add);
        return table;
    }

    private TableStart start(TableSpec spec, RejectCollector rejects) {
        if (spec.from().isEmpty()) {
            return sources.bind(spec, rejects);
        }
        BoundTable parent = tableInAnyOrder(spec.from().get());
        rejects.inheritFrom(requireNonNull(rejectCollectors.get(parent.name())));
        return new TableStart(parent.schema(), planning -> planning.table(parent));
    }

    @Override
    public void useOrderOf(BoundTable table) {
        orders.ask(table);
    }

    @Override
    public BoundTable tableInAnyOrder(SourceText name) {
        Predicate<SourceText> hasName = other -> Sql.sameName(other.value(), name.value());
        Optional<TableSpec> spec = pipeline.tables().stream()
                .filter(table -> hasName.test(table.name()))
                .findFirst();
        if (spec.isPresent()) {
            return once(name, BoundTable.class, () -> bind(spec.get()));
        }
        if (pipeline.unreadableTables().stream().anyMatch(hasName)) {
            throw new AlreadyReported();
        }
        if (features.has(name.value())) {
            throw name.mistake("'" + name
                    + "' is a feature, but a table belongs here. Add it to a table with the step 'features'.");
        }
        throw name.mistake("unknown table '" + name + "'. "
                + NameSuggestions.hint(name.value(), Lists.map(pipeline.tableNames(), SourceText::value)));
    }

    @Override
    public <T> T once(SourceText name, Class<T> type, Supplier<T> bind) {
        return namespace.once(name, type, bind);
    }

    @Override
    public <T> Optional<T> unlessCyclic(Supplier<T> bind) {
        return namespace.unlessCyclic(bind);
    }

    @Override
    public Path pipelineFileOf(String table) {
        return pipeline.fileOf(table);
    }

    @Override
    public FileHashCache fileHashes() {
        return fileHashes;
    }

    @Override
    public List<OutputFile> outputFilesFrom(String name) {
        List<OutputFile> files = new ArrayList<>();
        for (BoundTable table : tables) {
            if (isOrIsFrom(table, name) && outputs.get(table.name()) instanceof FileSink sink) {
                List<String> columns = Column.names(table.schema().columns());
                files.add(new OutputFile(sink.path(), sink.target(), columns));
            }
        }
        return files;
    }

    private static boolean isOrIsFrom(BoundTable table, String name) {
        return table.name().equals(name)
                || table.from().filter(parent -> isOrIsFrom(parent, name)).isPresent();
    }

    @Override
    public <T> T shared(Class<T> type, Supplier<T> create) {
        if (!shared.containsKey(type)) {
            shared.put(type, create.get());
        }
        return shared(type);
    }

    @Override
    public <T> T shared(Class<T> type) {
        return type.cast(requireNonNull(shared.get(type)));
    }

    @Override
    public Diagnostics mistakes() {
        return mistakes;
    }

    @Override
    public ExpressionBinder expressions() {
        return expressions;
    }

    @Override
    public TimeSql times() {
        return pipeline.times();
    }

    @Override
    public DuckDb database() {
        return database;
    }
}
