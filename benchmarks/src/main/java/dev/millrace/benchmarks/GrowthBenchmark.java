package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

/** How the time of the features workload grows with its size. */
@Command(name = "growth", description = "The features workload at --scale and at ten times that.")
final class GrowthBenchmark extends Benchmark {
    private static final int FACTOR = 10;
    private static final Target TARGET = Target.atMost(15);

    GrowthBenchmark() {
        super(3);
    }

    @Override
    boolean run() throws IOException, InterruptedException, SQLException {
        FeaturesData smallData = FeaturesData.at(options.scale);
        FeaturesData largeData = new FeaturesData(FACTOR * smallData.samples());
        Path small = smallData.make(checkout);
        Path large = largeData.make(checkout);
        install(FeaturesData.WORKLOAD, small);
        install(FeaturesData.WORKLOAD, large);
        Contender millrace = Contender.millrace(checkout, options.millraceOptions);
        try {
            Map<String, List<Measurement>> results = new Race()
                    .enter("small", () -> stopwatch.measureCold(millrace, small))
                    .enter("ten times", () -> stopwatch.measureCold(millrace, large))
                    .run(options.runs);
            printResults(small, ResultTable.format("Size", "small", results));
            System.out.println(TARGET.verdict(results));

            long rows = DuckDb.number("SELECT count(*) FROM '" + DuckDb.escape(millrace.answerIn(large)) + "'");
            boolean complete = reportRows(largeData.samples(), rows);
            boolean agrees = compareSharedSamples(millrace.answerIn(small), millrace.answerIn(large));
            return complete && agrees;
        } finally {
            millrace.forget(small);
            millrace.forget(large);
        }
    }

    /**
     * The large data begins with the small, and all its other events and samples come after the last small sample.
     * Windows look only backwards, so every small sample has the same answer in both.
     */
    private static boolean compareSharedSamples(Path small, Path large) throws IOException, SQLException {
        Path shared = large.resolveSibling("shared-samples.parquet");
        try {
            DuckDb.execute("SET TimeZone = 'UTC'; COPY (FROM '%s' WHERE ts <= (SELECT max(ts) FROM '%s')) TO '%s'"
                    .formatted(
                            DuckDb.escape(large),
                            DuckDb.escape(small.resolveSibling("samples.parquet")),
                            DuckDb.escape(shared)));
            Agreement agreement = FeaturesWorkload.ownAgreement();
            return reportAgreement(
                    "its small run, on the samples of that run",
                    agreement.tolerance(),
                    agreement.differences(small, shared));
        } finally {
            Files.deleteIfExists(shared);
        }
    }
}
