package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.exec.store.Versions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, which turns every fault into one message and an exit code. */
@Command(
        name = "millrace",
        description = "Turns raw event files into training sets, located points, insights and models.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done.",
            "1:Bad or stale data, or a run or an audit that failed.",
            "2:A mistake in the pipeline or the command."
        })
public final class Main {
    static final int FAILED = 1;
    private static final int MISTAKE = 2;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"millrace " + Versions.millrace() + " (DuckDB JDBC " + Versions.duckdb() + ")"};
        }
    }

    private Main() {}

    public static void main(String[] arguments) {
        DuckDb.preload();
        // Spares picocli a search for classes that no option uses.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.exit(execute(arguments, writer(FileDescriptor.out, false), writer(FileDescriptor.err, true)));
    }

    static int execute(String[] arguments, PrintWriter out, PrintWriter err) {
        try {
            return commandLine(arguments)
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((mistake, unused) -> reportUsage(mistake, err))
                    .setExecutionExceptionHandler((fault, command, parsed) -> report(fault, err))
                    .execute(arguments);
        } catch (Error fault) {
            return report(fault, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** Reading a command's annotations is slow, so if one is named, the others are left out. */
    static CommandLine commandLine(String... arguments) {
        CommandLine main = new CommandLine(new Main());
        Map<String, Class<?>> commands = new LinkedHashMap<>();
        commands.put("init", InitCommand.class);
        commands.put("run", RunCommand.class);
        commands.put("plan", PlanCommand.class);
        commands.put("show", ShowCommand.class);
        commands.put("score", ScoreCommand.class);
        commands.put("serve", ServeCommand.class);
        commands.put("audit", AuditCommand.class);
        commands.put("report", ReportCommand.class);
        commands.put("clean", CleanCommand.class);
        commands.put("forget", ForgetCommand.class);
        if (arguments.length > 0 && arguments[0].equals("client")) {
            // Only the Python package runs it, so it is left out of help, suggestions and completion.
            commands.put("client", ClientCommand.class);
        }
        Class<?> named = arguments.length == 0 ? null : commands.get(arguments[0]);
        for (Class<?> command : named == null ? commands.values() : List.of(named)) {
            // Given only the class, picocli would skip its model transformer.
            main.addSubcommand(new CommandLine(command));
        }
        return main;
    }

    private static int reportUsage(ParameterException mistake, PrintWriter err) {
        err.println("error: " + withoutValues(mistake));
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return MISTAKE;
    }

    /** What follows a misspelt --set may be a password. */
    private static String withoutValues(ParameterException mistake) {
        List<String> values = mistake instanceof UnmatchedArgumentException unmatched
                ? unmatched.getUnmatched().stream()
                        .filter(argument -> argument.contains("="))
                        .map(argument -> argument.substring(argument.indexOf('=')))
                        .toList()
                : List.of();
        return SecretMasker.hide(SecretMasker.without(values, String.valueOf(mistake.getMessage())));
    }

    private static int report(Throwable fault, PrintWriter err) {
        MillraceException explained = explain(fault, err);
        String.valueOf(explained.getMessage()).lines().forEach(line -> err.println("error: " + line));
        return explained.kind() == MillraceException.Kind.MISTAKE ? MISTAKE : FAILED;
    }

    /** Any fault as the user should hear of it. Its stack trace is printed only if that is asked for. */
    static MillraceException explain(Throwable fault, PrintWriter err) {
        if (System.getenv("MILLRACE_DEBUG") != null) {
            fault.printStackTrace(err);
        }
        return fault instanceof MillraceException known
                ? known
                : MillraceException.failure(
                        fault instanceof OutOfMemoryError
                                ? "Millrace ran out of memory. Raise --memory."
                                : "Millrace itself went wrong: " + fault
                                        + ". Please report it, with what MILLRACE_DEBUG=1 prints.");
    }

    static PrintWriter writer(FileDescriptor stream, boolean flushEachLine) {
        return new PrintWriter(new FileOutputStream(stream), flushEachLine, UTF_8);
    }
}
