package dev.millrace.benchmarks;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * One benchmark, from making its data to printing its table. A subclass is a subcommand of {@link Main}, and keeps its
 * pipeline and peer scripts in {@code workloads/NAME/}. The pipeline writes {@code millrace.parquet}.
 */
abstract class Workload implements Callable<Integer> {
    static final String PIPELINE = "pipeline.yaml";

    @Mixin
    Options options = new Options();

    @Spec
    CommandSpec command = CommandSpec.create();

    /** Makes the data, or finds it from an earlier run, and returns its folder, which lies under {@code parent}. */
    abstract Path prepareData(Path sources, Path parent, double scale) throws IOException, SQLException;

    abstract List<Peer> peers(Path sources);

    @Override
    public final Integer call() throws IOException, InterruptedException, SQLException {
        Checkout checkout = new Checkout(Path.of(System.getProperty("benchmarks.checkout")));
        Stopwatch stopwatch = new Stopwatch(Path.of(System.getProperty("benchmarks.time")));
        Path sources = checkout.sources(command.name());
        options.check(command);
        List<Peer> peers = options.choose(peers(sources), command);

        Path folder = prepareData(sources, checkout.data(command.name()), options.scale);
        Files.copy(sources.resolve(PIPELINE), folder.resolve(PIPELINE), REPLACE_EXISTING);
        // The launcher builds Millrace when it is stale, which must not count towards a run.
        stopwatch.measure(new Contender("millrace", List.of(checkout.launcher().toString(), "--version")), folder);

        Contender millrace = Contender.millrace(checkout, options.millraceOptions);
        List<Contender> contenders = new ArrayList<>(List.of(millrace));
        peers.forEach(peer -> contenders.add(peer.contender()));
        String table = ResultTable.format(new Race(stopwatch, folder).run(contenders, options.runs));

        int cores = Runtime.getRuntime().availableProcessors();
        System.out.println(command.name() + ", " + folder.getFileName() + ", " + cores + " cores\n\n" + table);
        return reportAgreement(millrace.answerIn(folder), peers, folder) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static boolean reportAgreement(Path answer, List<Peer> peers, Path folder) throws SQLException {
        if (peers.isEmpty()) {
            System.out.println("With no peers, the answer was not checked.");
        }
        boolean allAgree = true;
        for (Peer peer : peers) {
            List<String> differences =
                    peer.agreement().differences(peer.contender().answerIn(folder), answer);
            System.out.println(
                    differences.isEmpty()
                            ? "Millrace agrees with " + peer.name() + ": "
                                    + peer.agreement().tolerance() + "."
                            : "Millrace DISAGREES with " + peer.name() + ":\n  " + String.join("\n  ", differences));
            allAgree &= differences.isEmpty();
        }
        return allAgree;
    }
}
