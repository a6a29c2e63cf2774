package dev.millrace;

import dev.millrace.api.Columns;
import dev.millrace.api.EventStream;
import dev.millrace.api.Events;
import dev.millrace.api.GroupFunction;
import dev.millrace.api.Lookback;
import dev.millrace.api.RowMap;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlTree;
import dev.millrace.internal.live.LiveOptions;
import dev.millrace.internal.memory.CollectedRowReader;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.internal.session.Session;
import dev.millrace.internal.sql.Column;
import dev.millrace.result.AuditFindings;
import dev.millrace.result.LiveAuditFindings;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.Preview;
import dev.millrace.result.RunSummary;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * A recipe for rows. It never changes: each step gives another table, and nothing runs until {@link #collect}, {@link
 * #batches}, {@link #write} or {@link #show}. Each of those sees its files as they are at that time.
 *
 * <p>Expressions are DuckDB SQL. The order in which rows are returned or written is promised only after {@link #arrange}.
 */
public final class Table {
    private static final int PREVIEW_ROWS = 10;

    /** The {@link EventStream#declare} of a stream that is given as lambdas. */
    @FunctionalInterface
    public interface StreamHandlers<S> extends Serializable {
        EventStream.Handler<S> declare(Columns columns, Events events);
    }

    final Millrace millrace;
    final TableNode node;

    Table(Millrace millrace, TableNode node) {
        this.millrace = millrace;
        this.node = node;
    }

    /**
     * Gives the table the name that messages, summaries, rejects files and a join's suffix use. By default that is the
     * first word of its file's name. All but the suffix add a number if another table of the request has it too.
     */
    public Table named(String name) {
        return new Table(millrace, new TableNode.Name(this, ApiCall.here().text(name)));
    }

    // Events

    /** The column of event times: timestamps or dates. */
    public Table time(String column) {
        return role("time", ApiCall.here().text(column));
    }

    /** The columns that features and steps go by, unless they say otherwise. */
    public Table key(String... columns) {
        return role("key", ApiCall.here().texts(columns));
    }

    /** The column that says when each event became known, if later than its time. */
    public Table knownAt(String column) {
        return role("known_at", ApiCall.here().text(column));
    }

    /** The column that orders events of equal time. */
    public Table order(String column) {
        return role("order", ApiCall.here().text(column));
    }

    /** The instant up to which the events are complete, in place of the last one's time. */
    public Table until(String instant) {
        return role("until", ApiCall.here().text(instant));
    }

    /** Takes another table's {@code until}, as for rare events that were filtered from it. */
    public Table until(Table other) {
        return role("until", StepOptions.empty().withReference("of", other).tree());
    }

    /** How far past its {@code until} the table may be scored or served, such as {@code 2h}. By default it is twice the longest gap between its events. */
    public Table maxAge(String duration) {
        return role("max_age", ApiCall.here().text(duration));
    }

    /**
     * The Kafka topic from which a server takes new events. Batches ignore it.
     *
     * @param kafka one or more {@code HOST:PORT}, between commas
     * @param properties settings of the Kafka client, as for TLS and SASL
     */
    public Table live(String kafka, String topic, Map<String, String> properties) {
        StepOptions live = StepOptions.empty().with("kafka", kafka).with("topic", topic);
        for (Map.Entry<String, String> property : properties.entrySet()) {
            live = live.pair("properties", property.getKey(), property.getValue());
        }
        return role("live", live.tree());
    }

    // Verbs

    /** Keeps these columns, in this order. */
    public Table select(String... columns) {
        return step("select", ApiCall.here().texts(columns));
    }

    /** Removes these columns. */
    public Table drop(String... columns) {
        return step("drop", ApiCall.here().texts(columns));
    }

    /** Renames a column, and any {@code more} that are given in the same pairs. */
    public Table rename(String newName, String oldName, String... more) {
        return step("rename", ApiCall.here().pairs(newName, oldName, more));
    }

    /** Keeps the rows that meet a condition. An aggregate or a window function in it ranges over the whole group. */
    public Table filter(String condition) {
        return step("filter", ApiCall.here().text(condition));
    }

    /** Adds or replaces a column, and any {@code more} that are given in the same pairs. Later ones see earlier ones. */
    public Table mutate(String name, String expression, String... more) {
        return step("mutate", ApiCall.here().pairs(name, expression, more));
    }

    /** The same, where one expression may stand for many columns. */
    public Table mutate(Assignments columns) {
        return step("mutate", columns.settings);
    }

    /** Groups the steps that follow, until {@link #summarise}, {@link #fit}, {@link #doEach} or {@link #ungroup}. */
    public Table groupBy(String... columns) {
        return step("group_by", ApiCall.here().texts(columns));
    }

    /** Ends the grouping. */
    public Table ungroup() {
        return step("ungroup", ApiCall.here().nothing());
    }

    /** One row for each group, with a column for this aggregate and for any {@code more} that are given in the same pairs. */
    public Table summarise(String name, String aggregate, String... more) {
        return step("summarise", ApiCall.here().pairs(name, aggregate, more));
    }

    /** The same, where one aggregate may stand for many columns. */
    public Table summarise(Assignments columns) {
        return step("summarise", columns.settings);
    }

    /** One row for each group and each value of these columns, with its number of rows in {@code n}. */
    public Table count(String... columns) {
        return step("count", someOrAll(columns));
    }

    /** The first row for each value of these columns, or with none, of all. */
    public Table distinct(String... columns) {
        return step("distinct", someOrAll(columns));
    }

    /** Orders the rows by keys such as {@code "delay desc"}. Nulls come last. */
    public Table arrange(String... keys) {
        return step("arrange", ApiCall.here().texts(keys));
    }

    /** Keeps the first rows of each group, or of the table. */
    public Table slice(long rows) {
        return step("slice", ApiCall.here().text(rows));
    }

    /** The same, and the rows that equal the last of those in the keys of the last {@link #arrange}. */
    public Table sliceWithTies(long rows) {
        return step("slice", StepOptions.empty().with("n", rows).with("ties", true));
    }

    /** A left join on these columns, or with none, on this table's key. */
    public Table join(Table other, String... by) {
        return join(by.length == 0 ? Join.left(other) : Join.left(other).by(by));
    }

    /** Any kind of join. */
    public Table join(Join join) {
        return step("join", join.settings);
    }

    /** The rows of both tables. Here and in the other set operations, columns are matched by name. */
    public Table unionAll(Table other) {
        return step("union_all", ApiCall.here().reference(other));
    }

    /** The same. With {@code fill}, a column that only one table has is null in the other's rows. */
    public Table unionAll(Table other, boolean fill) {
        return step(
                "union_all", StepOptions.empty().withReference("with", other).with("fill", fill));
    }

    /** The distinct rows of both tables. */
    public Table union(Table other) {
        return step("union", ApiCall.here().reference(other));
    }

    /** The distinct rows that are in both tables. */
    public Table intersect(Table other) {
        return step("intersect", ApiCall.here().reference(other));
    }

    /** The distinct rows that are not in the other table. */
    public Table setdiff(Table other) {
        return step("setdiff", ApiCall.here().reference(other));
    }

    /** Makes a row of each row and each of these columns, with the column's name and its value. */
    public Table pivotLonger(List<String> columns, String namesTo, String valuesTo) {
        ApiCall call = ApiCall.here();
        return step(
                "pivot_longer",
                call.settings()
                        .with("columns", call.list(columns.stream().map(call::text)))
                        .with("names_to", namesTo)
                        .with("values_to", valuesTo));
    }

    /** Makes one row of those that agree in all other columns, with a column for each name. */
    public Table pivotWider(Pivot pivot) {
        return step("pivot_wider", pivot.settings);
    }

    /** Adds a row for each combination of values that is missing, and arranges the rows by them. */
    public Table complete(Completion completion) {
        return step("complete", completion.settings);
    }

    // Features

    /** A feature over this table's events: the latest value of an expression, or aggregates over a window. */
    public Feature feature(String name, String value) {
        return Feature.from(this, name, value);
    }

    /** Adds a column for each feature, at each row's key and time. */
    public Table features(FeatureRef... features) {
        ApiCall call = ApiCall.here();
        return step("features", call.list(Stream.of(features).map(call::reference)));
    }

    /** The same, under other key columns or other names. */
    public Table features(Features features) {
        return step("features", features.settings);
    }

    /** Replaces the rows with those of a grid, which have only a key and a time. */
    public Table grid(Grid grid) {
        return step("grid", grid.settings);
    }

    /** Adds a label. */
    public Table label(Label label) {
        return step("label", label.settings);
    }

    /** Adds {@code split}, which is {@code train} until {@code test} starts, and drops rows whose labels reach past that. */
    public Table split(String test) {
        return step("split", StepOptions.empty().with("test", test));
    }

    /** The same, with a part {@code validation} between the two. */
    public Table split(String validation, String test) {
        return step("split", StepOptions.empty().with("validation", validation).with("test", test));
    }

    /** Replaces updates of price levels with the best levels after each message. */
    public Table orderBook(OrderBook book) {
        return step("order_book", book.settings);
    }

    /** Replaces each key's events with tick, volume or dollar bars. */
    public Table bars(Bars bars) {
        return step("bars", bars.settings);
    }

    /** Adds columns of the polygon that covers each point. */
    public Table locate(Locate locate) {
        return step("locate", locate.settings);
    }

    /** Gives each row once for each of its nearest shapes, or once with nulls. */
    public Table near(Near near) {
        return step("near", near.settings);
    }

    /**
     * Replaces the rows with insights. Whenever they are collected or written, a release is recorded in {@code
     * releases/java/NAME}, and later ones are checked against it.
     *
     * @param name the name of the result, which must stay the same from one release to the next
     */
    public Table insights(String name, Insights insights) {
        return step("insights", insights.settings).named(name);
    }

    // Models

    /** Fits a model to each group. A group that cannot be fitted has the reason in {@code error}. */
    public Table fit(Model model) {
        return step("fit", model.settings);
    }

    /** From fitted models, one row for each term. */
    public Table coefficients() {
        return step("coefficients", ApiCall.here().nothing());
    }

    /** From fitted models, one row for each smooth, with its degrees of freedom and its p-value. */
    public Table smooths() {
        return step("smooths", ApiCall.here().nothing());
    }

    /** Adds {@code fit} and {@code se}, from the model of each row's group. */
    public Table predict(Table models) {
        return predict(Predict.with(models));
    }

    /** Adds a prediction and its standard error, under other names or on the scale of the link. */
    public Table predict(Predict predict) {
        return step("predict", predict.settings);
    }

    // Your own Java

    /**
     * Adds columns to each row. Here and in {@link #stream} and {@link #doEach}, a lambda or an instance runs again for
     * each request, and is never served from the cache. All workers share it, and each calls its {@code declare}.
     */
    public Table map(RowMap map) {
        return map(Code.shared(map));
    }

    /** The same, with a policy for the rows on which it throws. */
    public Table map(RowMap map, BadRows policy) {
        return map(Code.shared(map), policy);
    }

    /** Adds columns to each row. */
    public Table map(Code<? extends RowMap> map) {
        return step("map", map.settings);
    }

    /** The same, with a policy for the rows on which it throws. */
    public Table map(Code<? extends RowMap> map, BadRows policy) {
        return step("map", policy.in(map.settings));
    }

    /**
     * Replaces the rows with the events that a stream emits as it reads each key's events in time order, or
     * with {@code knownAt} in the order in which they became visible.
     *
     * @param newState makes the state of a key that has had no event
     * @param by the key; with none, the groups or else the table's key
     */
    public <S extends Serializable> Table stream(
            Lookback lookback, Code.Factory<S> newState, StreamHandlers<S> declare, String... by) {
        return stream(new LambdaStream<>(lookback, newState, declare), by);
    }

    /** The same, with an instance. */
    public Table stream(EventStream<?> stream, String... by) {
        return stream(Code.shared(stream), by);
    }

    /** The same, with an instance for each worker. */
    public Table stream(Code<? extends EventStream<?>> stream, String... by) {
        StepOptions options = stream.settings;
        return step(
                "stream",
                by.length == 0 ? options : options.with("by", ApiCall.here().texts(by)));
    }

    /** The step {@code do}: replaces each whole group with the rows that a function emits. */
    public Table doEach(GroupFunction function) {
        return doEach(Code.shared(function));
    }

    /** The same, with a policy for the groups on which it throws. */
    public Table doEach(GroupFunction function, BadRows policy) {
        return doEach(Code.shared(function), policy);
    }

    /** The step {@code do}: replaces each whole group with the rows that a function emits. */
    public Table doEach(Code<? extends GroupFunction> function) {
        return step("do", function.settings);
    }

    /** The same, with a policy for the groups on which it throws. */
    public Table doEach(Code<? extends GroupFunction> function, BadRows policy) {
        return step("do", policy.in(function.settings));
    }

    // Results

    /** Computes all the rows, and brings them into memory. */
    public Rows collect() {
        return new Rows(run(PipelineRunner::collect));
    }

    /** Loads the events that this training table's features read, to give its columns for new rows. Close the result. */
    public LiveFeatures live() {
        return new LiveFeatures(run((runner, name) -> runner.live(name.value(), LiveOptions.DEFAULT)));
    }

    /** Computes all the rows as records. See {@link Rows#as}. */
    public <R extends Record> List<R> collect(Class<R> type) {
        return collect().as(type);
    }

    /**
     * Computes all the rows into the work folder, and streams them from there. The heap holds one batch at a time. Close
     * the stream if it is not read to its end.
     *
     * @param rows the size of each batch but the last
     */
    public Stream<Rows> batches(int rows) {
        if (rows < 1) {
            throw MillraceException.mistake(ApiCall.here().place(), "a batch has at least 1 row, not " + rows + ".");
        }
        Session session = millrace.session;
        CollectedRowReader reader = run(PipelineRunner::batches);
        return StreamSupport.stream(new BatchSpliterator(() -> new Rows(session.next(reader, rows))), false)
                .onClose(() -> session.close(reader));
    }

    /**
     * Computes all the rows as Parquet files in the work folder, for another library to read. They last until the Millrace
     * is cleaned or closed. Times are instants to the microsecond, and one with nanoseconds is refused.
     */
    public List<Path> parquetFiles() {
        return run(PipelineRunner::files);
    }

    /** Computes the table and replaces an output with it. See {@link #to}. */
    public RunSummary write(String path) {
        return to(path).write();
    }

    /**
     * An output that is not written yet.
     *
     * @param path ends in {@code .csv}, {@code .csv.gz}, {@code .jsonl}, {@code .parquet}, {@code .xlsx},
     *     {@code .geojson} or {@code .gpkg}, or in {@code /} for a folder
     */
    public Output to(String path) {
        ApiCall call = ApiCall.here();
        return new Output(this, call.settings().with("path", call.path(path)));
    }

    /** A table in a database, as {@code name} or {@code schema.name}, that is not written yet. */
    public Output to(String jdbcUrl, String table) {
        return new Output(this, StepOptions.empty().with("jdbc", jdbcUrl).with("table", table));
    }

    /** Computes the table into the work folder, and says how many rows were kept, rejected and dropped. */
    public RunSummary run() {
        return run((runner, name) -> runner.run(List.of(name.value())));
    }

    /** Prints the size, the groups, the shards and the first ten rows to standard output. */
    public void show() {
        System.out.print(preview(PREVIEW_ROWS));
    }

    /** The size, the groups, the shards and the first rows, whose {@code toString} is what {@link #show} prints. */
    public Preview preview(int rows) {
        if (rows < 0) {
            throw MillraceException.mistake(ApiCall.here().place(), "a preview has 0 rows or more, not " + rows + ".");
        }
        return run((runner, name) -> runner.preview(name.value(), rows));
    }

    /** Checks the table and gives the names of its columns. It inspects new files, and runs only the steps before a pivot with no {@code names}. */
    public List<String> columns() {
        return run((runner, name) -> Column.names(runner.columns(name.value())));
    }

    /** The stages that {@link #run} would go through, as far as they are known, with what is cached. */
    public List<PlannedStage> plan() {
        return run((runner, name) -> runner.plan(List.of(name.value())));
    }

    /** A request for this training table's features and predictions for new rows, with no labels. By default those are every key, now. */
    public Scoring score() {
        return new Scoring(this, Optional.empty(), Optional.empty());
    }

    /** Looks for values that depend on the future, by computing the table again as it was at some earlier times. */
    public AuditFindings audit(int cutOffs) {
        return run((runner, name) -> runner.audit(name.value(), cutOffs));
    }

    /**
     * Replays this training table's history through {@link LiveFeatures}, and compares the answers with the batch.
     *
     * @param sample the most training rows to compare
     */
    public LiveAuditFindings auditLive(int sample) {
        return run((runner, name) -> runner.auditLive(name, sample, LiveOptions.DEFAULT));
    }

    /** Its name. This computes nothing, so it is safe in a log or a debugger. */
    @Override
    public String toString() {
        return "Table " + baseName();
    }

    <T> T run(BiFunction<PipelineRunner, SourceText, T> command) {
        PipelineBuilder builder = new PipelineBuilder(millrace, List.of(this));
        SourceText name = ApiCall.here().text(builder.nameOf(this)).text();
        return builder.run(runner -> command.apply(runner, name));
    }

    private Table role(String key, YamlTree value) {
        return new Table(millrace, new TableNode.Role(this, key, value));
    }

    private Table step(String verb, StepOptions options) {
        return step(verb, options.tree());
    }

    private Table step(String verb, YamlTree value) {
        YamlTree step = new ApiCall(value.place()).settings().with(verb, value).tree();
        return new Table(millrace, new TableNode.Step(this, step));
    }

    private static YamlTree someOrAll(String... columns) {
        return columns.length == 0 ? ApiCall.here().nothing() : ApiCall.here().texts(columns);
    }

    /** The name that the user or a pipeline file gave it. */
    Optional<YamlTree.Scalar> ownName() {
        return node instanceof TableNode.Name named
                ? Optional.of(named.name())
                : node instanceof TableNode.Loaded loaded ? Optional.of(loaded.name()) : Optional.empty();
    }

    /** Its own name, or that of the nearest table that it comes from. */
    YamlTree.Scalar baseNameAsWritten() {
        return ownName()
                .orElseGet(() -> node instanceof TableNode.Derived derived
                        ? derived.input().baseNameAsWritten()
                        : ((TableNode.Source) node).name());
    }

    String baseName() {
        return baseNameAsWritten().value();
    }
}
