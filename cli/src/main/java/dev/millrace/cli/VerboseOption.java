package dev.millrace.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The option {@code --verbose}, of the commands that list their stages. */
final class VerboseOption {
    @Option(
            names = {"-v", "--verbose"},
            description = "Lists every stage that ran. Default: those that took a second or more.")
    private boolean verbose;

    ProgressDisplay display(PrintWriter err) {
        return ProgressDisplay.on(err, verbose, System::nanoTime);
    }
}
