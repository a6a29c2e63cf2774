package dev.millrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.UserAggregates;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.database.DatabaseSource;
import dev.millrace.internal.database.JdbcDrivers;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.exec.store.FileHashCache;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.memory.InMemorySource;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ColumnRoles;
import dev.millrace.internal.plan.DeclaredDataEnd;
import dev.millrace.internal.plan.DroppedRoleColumn;
import dev.millrace.internal.plan.LineageAwareStep;
import dev.millrace.internal.plan.OutputFile;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sink.DatabaseSink;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.sink.OutputOwner;
import dev.millrace.internal.sink.Sink;
import dev.millrace.internal.source.FileSource;
import dev.millrace.internal.source.RejectingStep;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.step.features.FeatureCatalogue;
import dev.millrace.internal.udf.code.UserCodeBase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Checks a pipeline against the columns of its files. It reads those files, but writes no output. */
public final class PipelineBinder implements BindingScope {
    /** Row-wise steps nest in one query, whose depth DuckDB pays for in stack and in time. */
    private static final int MAX_STEPS = 250;

    private final PipelineSpec pipeline;
    private final Diagnostics mistakes;
    private final DuckDb database;
    private final TimeSql times;
    private final Namespace namespace;
    private final FeatureCatalogue features;
    private final List<FileSource> sources = new ArrayList<>();
    private final IdentityHashMap<TableSpec, Supplier<Function<BindingScope, FileSource.Bound>>> inspections =
            new IdentityHashMap<>();
    private final List<DatabaseSource> databaseSources = new ArrayList<>();
    private final List<BoundPipeline.Source> countedTables = new ArrayList<>();
    private final Map<String, RejectCollector> rejectCollectors = new HashMap<>();
    private final Map<String, Integer> stepsSoFar = new HashMap<>();
    private final ExpressionBinder expressions;
    private final Planner planner;
    private final FileHashCache fileHashes;
    private final JdbcDrivers drivers;
    private final List<BoundTable> tables = new ArrayList<>();
    private final Map<String, Sink> outputs = new LinkedHashMap<>();
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private long rowBytes;

    /** Whether the pipeline uses a column of a table's source. Until all the tables are bound, it may. */
    private volatile BiPredicate<String, String> isUsed = (table, column) -> true;

    private PipelineBinder(
            PipelineSpec pipeline, Diagnostics mistakes, DuckDb database, Planner planner, FileHashCache fileHashes) {
        UserCodeBase code =
                new UserCodeBase(pipeline.code(), pipeline.folder(), planner.planning("code"), fileHashes, mistakes);
        this.fileHashes = fileHashes;
        this.pipeline = pipeline;
        this.mistakes = mistakes;
        this.database = database;
        this.planner = planner;
        this.drivers = new JdbcDrivers(code::libraries, pipeline.times().zone());
        this.times = pipeline.times();
        this.expressions = new ExpressionBinder(database, times, mistakes);
        this.namespace = new Namespace(mistakes);
        this.features = new FeatureCatalogue(this, pipeline.features(), pipeline.unreadableFeatures());
        shared.put(FeatureCatalogue.class, features);
        shared.put(UserCodeBase.class, code);
    }

    /**
     * Binds every table and feature.
     *
     * @throws MillraceException with all the mistakes, also those that {@code mistakes} already holds
     */
    public static BoundPipeline bind(
            PipelineSpec pipeline, Diagnostics mistakes, DuckDb database, Planner planner, FileHashCache fileHashes) {
        PipelineBinder binder = new PipelineBinder(pipeline, mistakes, database, planner, fileHashes);
        binder.startInspections();
        return binder.bindAll();
    }

    private void startInspections() {
        for (TableSpec table : pipeline.tables()) {
            table.read()
                    .flatMap(read -> mistakes.attempt(() -> FileSource.find(read, pipeline.folder(), this)))
                    .ifPresent(source -> {
                        sources.add(source);
                        inspections.put(
                                table,
                                planner.fork(() -> source.inspect(
                                        planner.planning(table.name().value()),
                                        fileHashes,
                                        column -> isUsed.test(table.name().value(), column))));
                    });
        }
    }

    private BoundPipeline bindAll() {
        namespace.checkDistinct(Lists.concat(tableNames(), features.names()));
        shared.put(UserAggregates.class, new UserAggregates(pipeline.aggregates(), this));
        for (TableSpec spec : pipeline.tables()) {
            mistakes.check(() -> {
                BoundTable table = table(spec.name());
                tables.add(table);
                spec.write()
                        .ifPresent(write -> outputs.put(
                                table.name(),
                                FileSink.bind(
                                        write,
                                        new OutputOwner(spec.file(), table.name()),
                                        table.schema(),
                                        pipeline.folder(),
                                        mistakes)));
                spec.load()
                        .ifPresent(load -> outputs.put(
                                table.name(),
                                new DatabaseSink(load.bind(table.schema().columns(), drivers, mistakes))));
            });
        }
        features.checkAll();
        BoundPipeline bound = new BoundPipeline(
                List.copyOf(tables),
                List.copyOf(countedTables),
                List.copyOf(sources),
                List.copyOf(databaseSources),
                outputs,
                features,
                rowBytes);
        OutputConflicts.check(bound.allOutputs(), sources, mistakes);
        mistakes.throwIfAny();
        isUsed = new UsedColumns(bound.tables(), outputs.keySet())::includes;
        return bound;
    }

    private BoundTable bind(TableSpec spec) {
        RejectCollector rejectCollector = new RejectCollector(spec);
        BoundTable table;
        if (spec.from().isPresent()) {
            BoundTable parent = table(spec.from().get());
            rejectCollector.inheritFrom(requireNonNull(rejectCollectors.get(parent.name())));
            table = bindSteps(spec, rejectCollector, parent.schema(), planning -> planning.table(parent));
        } else if (spec.fetch().isPresent()) {
            DatabaseSource query = spec.fetch()
                    .get()
                    .bind(drivers, planner.planning(spec.name().value()));
            databaseSources.add(query);
            table = bindSteps(spec, rejectCollector, query.schema().withProvenance(RowProvenance.fresh()), query::plan);
        } else if (spec.rows().isPresent()) {
            InMemorySource rows = spec.rows().get();
            table = bindSteps(
                    spec,
                    rejectCollector,
                    rows.schema(spec.name()).withProvenance(RowProvenance.fresh()),
                    planning -> rows.plan(planning, spec.name().value()));
        } else {
            FileSource.Bound source = Optional.ofNullable(inspections.get(spec))
                    .orElseThrow(AlreadyReported::new)
                    .get()
                    .apply(this);
            rejectCollector.read(spec.read().orElseThrow(), source.counts());
            rowBytes = Math.max(rowBytes, source.rowBytes());
            Optional<Column> time = spec.roles()
                    .time()
                    .flatMap(name -> Column.find(source.schema().columns(), name.value()));
            table = bindSteps(
                    spec,
                    rejectCollector,
                    source.schema()
                            .withProvenance(RowProvenance.ofFiles(source.files(), time, source.windsClockwise())),
                    source.rows());
        }
        rejectCollectors.put(table.name(), rejectCollector);
        rejectCollector.source(pipeline, mistakes).ifPresent(countedTables::add);
        return table;
    }

    private BoundTable bindSteps(
            TableSpec spec,
            RejectCollector rejectCollector,
            Schema source,
            Function<PlanningContext, PlannedTable> rows) {
        countSteps(spec);
        ColumnRoles roles = spec.untilOf()
                .map(other -> spec.roles().withUntil(untilOf(other)))
                .orElse(spec.roles());
        Schema start = source.withRoles(roles.over(source.roles()));
        List<BoundTable.Labelled> steps = new ArrayList<>();
        Schema schema = start;
        for (int i = 0; i < spec.steps().size(); i++) {
            String label = "step " + (i + 1) + " (" + spec.steps().get(i).verb() + ")";
            Step written = spec.steps().get(i).step();
            BoundStep step = written instanceof RejectingStep rejecting
                    ? rejecting.bind(this, schema, rejectCollector.rejectsOf(rejecting, label))
                    : written instanceof LineageAwareStep tracing
                            ? tracing.bind(this, table(spec, start, schema, rows, steps))
                            : written.bind(this, schema);
            schema = RowProvenance.follow(schema, step)
                    .withDroppedRoles(DroppedRoleColumn.after(
                            spec.steps().get(i).verb(), written, spec.name().value(), schema, step.schema()));
            int last = steps.size() - 1;
            Optional<BoundStep> fused =
                    last < 0 ? Optional.empty() : steps.get(last).step().fuse(step);
            if (fused.isPresent()) {
                steps.set(last, new BoundTable.Labelled(steps.get(last).label(), fused.get()));
            } else {
                steps.add(new BoundTable.Labelled(label, step));
            }
        }
        return table(spec, start, schema, rows, steps);
    }

    private BoundTable table(
            TableSpec spec,
            Schema start,
            Schema end,
            Function<PlanningContext, PlannedTable> rows,
            List<BoundTable.Labelled> steps) {
        return new BoundTable(
                spec.name().value(),
                end,
                spec.from().map(this::table),
                start,
                planning -> rows.apply(planning).map(start, UnaryOperator.identity()),
                List.copyOf(steps));
    }

    private DeclaredDataEnd untilOf(SourceText name) {
        BoundTable other = table(name);
        return other.schema().roles().until().orElseGet(() -> {
            TimeColumn.of(other.schema(), "the table '" + other.name() + "'", name.place(), times);
            return new DeclaredDataEnd.EndOf(other, name);
        });
    }

    private void countSteps(TableSpec spec) {
        int steps = spec.steps().size()
                + spec.from().map(from -> stepsSoFar.get(table(from).name())).orElse(0);
        if (steps > MAX_STEPS) {
            throw spec.name()
                    .mistake("'" + spec.name() + "' has more than " + MAX_STEPS
                            + " steps, with those of the tables that it is from. Merge some of them.");
        }
        stepsSoFar.put(spec.name().value(), steps);
    }

    @Override
    public BoundTable table(SourceText name) {
        Predicate<SourceText> hasName = other -> Sql.fold(other.value()).equals(Sql.fold(name.value()));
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
                + NameSuggestions.hint(name.value(), Lists.map(tableNames(), SourceText::value)));
    }

    private List<SourceText> tableNames() {
        return Stream.concat(pipeline.tables().stream().map(TableSpec::name), pipeline.unreadableTables().stream())
                .toList();
    }

    @Override
    public <T> T once(SourceText name, Class<T> type, Supplier<T> bind) {
        return namespace.once(name, type, bind);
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
                files.add(new OutputFile(
                        sink.path(), sink.target(), Column.names(table.schema().columns())));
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
        return times;
    }

    @Override
    public DuckDb database() {
        return database;
    }
}
