package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Mixin;

/**
 * A race against peers, from making its data to printing its table. A subclass keeps its pipeline and peer scripts in
 * {@code workloads/NAME/}. The pipeline writes {@code millrace.parquet}.
 */
abstract class Workload extends Benchmark {
    @Mixin
    PeerChoice peerChoice = new PeerChoice();

    Workload() {
        super(3);
    }

    /** Makes the data, or finds it from an earlier run, and returns its folder. */
    abstract Path prepareData(double scale) throws IOException, SQLException;

    abstract List<Peer> peers(Path sources);

    @Override
    final boolean run() throws IOException, InterruptedException, SQLException {
        List<Peer> peers = peerChoice.choose(peers(checkout.sources(command.name())), command);
        Path folder = prepareData(options.scale);
        install(command.name(), folder);

        Contender millrace = Contender.millrace(checkout, options.millraceOptions);
        Race race = new Race().enter(millrace.name(), () -> stopwatch.measureCold(millrace, folder));
        peers.forEach(peer -> race.enter(peer.name(), () -> stopwatch.measureCold(peer.contender(), folder)));
        printResults(folder, ResultTable.format("Engine", "Millrace", race.run(options.runs)));
        return checkAnswer(millrace.answerIn(folder), peers, folder);
    }

    private static boolean checkAnswer(Path answer, List<Peer> peers, Path folder) throws SQLException {
        if (peers.isEmpty()) {
            System.out.println("With no peers, the answer was not checked.");
        }
        boolean allAgree = true;
        for (Peer peer : peers) {
            List<String> differences =
                    peer.agreement().differences(peer.contender().answerIn(folder), answer);
            allAgree &= reportAgreement(peer.name(), peer.agreement().tolerance(), differences);
        }
        return allAgree;
    }
}
