package dev.millrace.benchmarks;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The options that every benchmark takes. */
final class Options {
    @Option(names = "--scale", paramLabel = "X", description = "Fraction or multiple of the rows (default: 1).")
    double scale = 1;

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of (default: ${DEFAULT-VALUE}).")
    int runs;

    @Parameters(paramLabel = "MILLRACE_OPTION", description = "After --, options for 'millrace run'.")
    List<String> millraceOptions = new ArrayList<>();

    Options(int defaultRuns) {
        runs = defaultRuns;
    }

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

    static ParameterException mistake(CommandSpec command, String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
