package dev.millrace.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.millrace.Millrace;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.session.PipelineCommands;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.internal.session.RunOptions;
import dev.millrace.result.FreedSpace;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.Progress;
import dev.millrace.result.RunSummary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** A folder with a pipeline and its files, run as a user would run it. Outputs are read back by a DuckDB of its own. */
public final class Project {
    public static final long DEFAULT = 8L * Blocks.ROW_GROUP;

    /** Shared, as starting a DuckDB takes longer than most queries. Each query has a new connection. */
    private static final DuckDBConnection READER = openReader();

    private final Path folder;
    private final Map<String, String> params = new HashMap<>();

    private final String engine;
    private final EngineOptions engineOptions;
    private Storage storage = Storage.LOCAL;
    private Optional<Path> work = Optional.empty();

    public Project(Path folder, String engine, int parallelism) {
        this.folder = folder;
        this.engine = engine;
        this.engineOptions = new EngineOptions(
                OptionalInt.of(parallelism), OptionalLong.empty(), Optional.empty(), Optional.empty());
    }

    private static DuckDBConnection openReader() {
        Properties settings = new Properties();
        // Tests write a file again within the same second.
        settings.setProperty("enable_external_file_cache", "false");
        try {
            return (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public Path path(String name) {
        return folder.resolve(name);
    }

    public Project file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    public Project file(String name, byte[] bytes) {
        try {
            Files.createDirectories(path(name).getParent());
            Files.write(path(name), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Project parquet(String name, String query) {
        file(name, "");
        sql("COPY (" + query + ") TO '" + path(name).toString().replace("'", "''") + "' (FORMAT parquet)");
        return this;
    }

    public Project pipeline(String yaml) {
        return file("pipeline.yaml", yaml);
    }

    /** Writes a class to src/, on the same lines as here, with the API and the usual parts of the JDK imported. */
    public Project java(String name, String source) {
        return file(
                "src/" + name + ".java",
                "import dev.millrace.api.*; import java.util.*; import java.time.*; import java.math.*; " + source);
    }

    /** A pipeline that reads data.csv, applies these steps, and writes out/result.csv. */
    public Project steps(String... steps) {
        return pipeline("tables:\n  result:\n    read: data.csv\n    write: out/result.csv\n    steps:\n"
                + Stream.of(steps).map(step -> "      - " + step + "\n").collect(joining()));
    }

    /** A pipeline that copies what this {@code read} gives to out/result.csv. */
    public Project reading(String read) {
        return pipeline("tables:\n  result:\n    read: " + read + "\n    write: out/result.csv\n");
    }

    public Project set(String name, String value) {
        params.put(name, value);
        return this;
    }

    /** The same folder, on another engine. */
    public Project on(String otherEngine) {
        return new Project(folder, otherEngine, 2);
    }

    /** The tasks that a run had to run, by stage. */
    public Map<String, Integer> tasksRun(long blockRows) {
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        Progress counting = new Progress() {
            @Override
            public void taskFinished(String stage) {
                counts.merge(stage, 1, Integer::sum);
            }
        };
        try (PipelineRunner runner = open(blockRows, counting)) {
            runner.run(List.of());
        }
        return counts;
    }

    /** All the files below a folder of the project, by their path from it. */
    public List<String> filesIn(String name) {
        try (Stream<Path> files = Files.exists(path(name)) ? Files.walk(path(name)) : Stream.empty()) {
            return files.filter(Files::isRegularFile)
                    .map(file -> path(name).relativize(file).toString())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Project work(Path workFolder) {
        work = Optional.of(workFolder);
        return this;
    }

    public Project on(Storage other) {
        storage = other;
        return this;
    }

    /** A Millrace on the same engine, whose paths start from this folder. */
    public Millrace.Builder millrace() {
        Millrace.Builder builder = Millrace.builder().folder(folder).parallelism(2);
        return engine.equals("spark") ? builder.spark() : builder;
    }

    public RunOptions options(long blockRows) {
        return new RunOptions(params, OptionalLong.of(blockRows), work, engine, engineOptions, storage);
    }

    public PipelineRunner open(long blockRows) {
        return open(blockRows, Progress.SILENT);
    }

    public PipelineRunner open(long blockRows, Progress progress) {
        return new PipelineRunner(path("pipeline.yaml"), options(blockRows), progress);
    }

    public PipelineCommands commands(long blockRows) {
        return new PipelineCommands(path("pipeline.yaml"), options(blockRows));
    }

    public FreedSpace clean(long blockRows) {
        return commands(blockRows).clean();
    }

    public RunSummary run() {
        return run(DEFAULT);
    }

    public RunSummary run(long blockRows) {
        try (PipelineRunner runner = open(blockRows)) {
            return runner.run(List.of());
        }
    }

    public List<PlannedStage> plan() {
        return plan(DEFAULT);
    }

    public List<PlannedStage> plan(long blockRows) {
        try (PipelineRunner runner = open(blockRows)) {
            return runner.plan(List.of());
        }
    }

    /** Checks that out/result.csv has this header and these rows, in any order, at several block sizes. */
    public void gives(String csv) {
        List<String> expected = csv.lines().toList();
        atEachBlockSize(() -> {
            List<String> lines = lines("out/result.csv");
            assertThat(lines.get(0)).isEqualTo(expected.get(0));
            assertThat(lines).containsExactlyInAnyOrderElementsOf(expected);
        });
    }

    public void givesInOrder(String csv) {
        atEachBlockSize(() -> assertThat(lines("out/result.csv"))
                .containsExactlyElementsOf(csv.lines().toList()));
    }

    public void atEachBlockSize(Runnable check) {
        // Blocks of one row test the planner, which both engines share, and on Spark each task takes far longer to
        // start.
        long[] sizes = engine.equals("spark") ? new long[] {DEFAULT, 3} : new long[] {DEFAULT, 3, 1};
        for (long blockRows : sizes) {
            run(blockRows);
            check.run();
        }
    }

    /** The message of a run that must end with this kind of fault, and write nothing. */
    public String fault(MillraceException.Kind kind) {
        MillraceException fault = catchThrowableOfType(MillraceException.class, this::run);
        assertThat(fault).as("the run's fault").isNotNull();
        assertThat(fault.kind()).as(fault.getMessage()).isEqualTo(kind);
        return fault.getMessage().replace(folder + "/", "");
    }

    public String mistake() {
        return withNoOutput(fault(MillraceException.Kind.MISTAKE));
    }

    public String failure() {
        return withNoOutput(fault(MillraceException.Kind.FAILURE));
    }

    private String withNoOutput(String message) {
        assertThat(path("out")).doesNotExist();
        return message;
    }

    public List<String> lines(String name) {
        try {
            return Files.readAllLines(path(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The rows of a query, as text. Paths in it start from the project's folder. */
    public List<List<String>> sql(String query) {
        try (Connection connection = READER.duplicate();
                Statement statement = connection.createStatement()) {
            // Nothing that a query creates or sets is left for the next.
            connection.setAutoCommit(false);
            statement.execute("RESET threads; SET TimeZone = 'UTC'; SET file_search_path = '"
                    + folder.toString().replace("'", "''") + "'");
            List<List<String>> rows = new ArrayList<>();
            if (statement.execute(query)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The rows of a query, each as its cells with bars between them. */
    public List<String> text(String query) {
        return sql(query).stream().map(row -> String.join("|", row)).toList();
    }
}
