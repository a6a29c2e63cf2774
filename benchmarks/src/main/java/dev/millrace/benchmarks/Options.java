package dev.millrace.benchmarks;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The options that every workload takes. */
final class Options {
    @Option(names = "--scale", paramLabel = "X", description = "Fraction or multiple of the rows (default: 1).")
    double scale = 1;

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of (default: 3).")
    int runs = 3;

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "PEER",
            description = "Peers to run, or 'none' (default: all).")
    List<String> peers = new ArrayList<>();

    @Parameters(paramLabel = "MILLRACE_OPTION", description = "After --, options for 'millrace run'.")
    List<String> millraceOptions = new ArrayList<>();

    void check(CommandSpec command) {
        if (!Double.isFinite(scale) || scale <= 0) {
            throw mistake(command, "--scale must be above 0, but is " + scale);
        }
        if (runs < 1) {
            throw mistake(command, "--runs must be at least 1, but is " + runs);
        }
        if (millraceOptions.stream().anyMatch(option -> option.equals("--work") || option.startsWith("--work="))) {
            throw mistake(command, "--work is refused: a cache kept elsewhere would survive from one run to the next");
        }
    }

    List<Peer> choose(List<Peer> available, CommandSpec command) {
        if (peers.isEmpty()) {
            return available;
        }
        if (peers.equals(List.of("none"))) {
            return List.of();
        }
        List<String> names = available.stream().map(Peer::name).toList();
        if (!names.containsAll(peers)) {
            throw mistake(command, "--peers takes 'none' or some of " + names + ", but is " + peers);
        }
        return available.stream().filter(peer -> peers.contains(peer.name())).toList();
    }

    private static ParameterException mistake(CommandSpec command, String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
