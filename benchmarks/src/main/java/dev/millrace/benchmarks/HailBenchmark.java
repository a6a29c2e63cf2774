package dev.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;

/** As many points as NOAA has radar hail signatures, against three layers: once whole, and once killed half way. */
@Command(name = "hail", description = "Tags 133 million points with three layers, then again with a kill -9 half way.")
final class HailBenchmark extends Benchmark {
    private static final long POINTS = 133_244_472;

    HailBenchmark() {
        super(1);
    }

    @Override
    boolean run() throws IOException, InterruptedException, SQLException {
        Path folder = makeData(
                POINTS,
                options.scale,
                Files.readString(checkout.sources("locate").resolve("layers.sql")));
        install(command.name(), folder);
        Contender millrace =
                Contender.millrace(checkout, options.millraceOptions).writing("tagged");
        Map<String, List<Measurement>> results = new Race()
                .enter("whole", () -> stopwatch.measureCold(millrace, folder))
                .run(options.runs);
        String answer = "'" + DuckDb.escape(millrace.answerIn(folder)) + "/*.parquet'";
        long whole = checksum("*COLUMNS(*)", answer);

        millrace.forget(folder);
        killAfter(Measurement.summarise(requireNonNull(results.get("whole"))).seconds() / 2, millrace, folder);
        results.put("resumed", List.of(stopwatch.measure(millrace, folder)));
        printResults(folder, ResultTable.format("Run", "whole", results));
        System.out.println("After the kill, tasks: "
                + TaskCounts.read(millrace.logIn(folder)).describe() + ".");

        String points = "'" + DuckDb.escape(folder) + "/points.parquet'";
        boolean sameTags = reportAgreement(
                "the run that was not killed",
                "a checksum of all rows",
                whole == checksum("*COLUMNS(*)", answer) ? List.of() : List.of("the checksums differ"));
        boolean samePoints = reportAgreement(
                "the input",
                "a checksum of the ids and coordinates",
                checksum("id, lon, lat", points) == checksum("id, lon, lat", answer)
                        ? List.of()
                        : List.of("the checksums differ"));
        return reportRows(
                        DuckDb.number("SELECT count(*) FROM " + points),
                        DuckDb.number("SELECT count(*) FROM " + answer))
                && sameTags
                && samePoints;
    }

    private static void killAfter(double seconds, Contender millrace, Path folder)
            throws IOException, InterruptedException {
        Process process = new ProcessBuilder(millrace.command())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(millrace.logIn(folder).toFile())
                .start();
        if (process.waitFor((long) (1000 * seconds), TimeUnit.MILLISECONDS)) {
            throw new BenchmarkException("the run ended before it could be killed");
        }
        process.destroyForcibly().waitFor();
    }

    private static long checksum(String columns, String rows) throws SQLException {
        return DuckDb.number("SELECT (sum(hash(" + columns + ")) % 9223372036854775807)::BIGINT FROM " + rows);
    }
}
