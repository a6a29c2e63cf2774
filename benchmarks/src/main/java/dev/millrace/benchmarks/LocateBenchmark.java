package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Agreement.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Tags 20 million points with their county, beside JTS, a plain copy and, if asked, Apache Sedona. */
@Command(name = "locate", description = "Tags points with one of 3,220 counties.")
final class LocateBenchmark extends Benchmark {
    private static final long POINTS = 20_000_000;
    private static final Agreement AGREEMENT = new Agreement(
            List.of("id"),
            List.of(Column.exact("lon"), Column.exact("lat"), Column.exact("county")),
            "every point exactly");

    @Option(
            names = "--counties",
            paramLabel = "FILE",
            description = "A layer with a GEOID, in place of the synthetic one.")
    @Nullable
    Path counties;

    @Option(names = "--sedona", description = "Also runs Apache Sedona, which Maven fetches with a Spark of its own.")
    boolean withSedona;

    LocateBenchmark() {
        super(3);
    }

    @Override
    boolean run() throws IOException, InterruptedException, SQLException {
        Path sources = checkout.sources(command.name());
        Path folder = makeData(POINTS, options.scale, Files.readString(sources.resolve("layers.sql")));
        List<String> layer = counties == null ? List.of() : List.of("--set", "counties=" + counties.toAbsolutePath());
        Files.copy(sources.resolve("for-peers.yaml"), folder.resolve(PIPELINE), StandardCopyOption.REPLACE_EXISTING);
        stopwatch.measure(Contender.millrace(checkout, layer), folder);
        install(command.name(), folder);

        Contender millrace = Contender.millrace(
                checkout,
                Stream.concat(layer.stream(), options.millraceOptions.stream()).toList());
        Contender jts = Contender.java("jts", Jts.class);
        List<Contender> all = new ArrayList<>(List.of(millrace, jts, Contender.duckDb(sources.resolve("copy.sql"))));
        if (withSedona) {
            all.add(onSpark("sedona", sources.resolve("Sedona.java"), folder));
        }
        Race race = new Race();
        all.forEach(contender -> race.enter(contender.name(), () -> stopwatch.measureCold(contender, folder)));
        printResults(folder, ResultTable.format("Engine", "Millrace", race.run(options.runs)));

        boolean agrees = reportAgreement(
                jts.name(),
                AGREEMENT.tolerance(),
                AGREEMENT.differences(jts.answerIn(folder), millrace.answerIn(folder)));
        return agrees && (!withSedona || agreesWithSedona(folder, millrace));
    }

    private static boolean agreesWithSedona(Path folder, Contender millrace) throws SQLException {
        long missing = DuckDb.number(
                "SELECT count(*) FROM (SELECT id, county FROM '%s' EXCEPT SELECT id, county FROM '%s/sedona.parquet/*.parquet')"
                        .formatted(DuckDb.escape(millrace.answerIn(folder)), DuckDb.escape(folder)));
        return reportAgreement(
                "sedona",
                "each point's county is one that Sedona gives",
                missing == 0 ? List.of() : List.of(missing + " points differ"));
    }
}
