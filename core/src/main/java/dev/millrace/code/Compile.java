package dev.millrace.code;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Place;
import dev.millrace.sql.DataFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Compiles all of a pipeline's sources together.
 *
 * @param sources by the name that the user knows each by
 * @param place where the pipeline names its code
 */
record Compile(Map<String, DataFile> sources, List<DataFile> jars, Place place) implements Task<Compile.Result> {
    /** Whichever Java compiles them, the classes must load on a cluster that runs the oldest. */
    private static final List<String> OPTIONS =
            List.of("--release", "17", "-g", "-parameters", "-proc:none", "-nowarn");

    /** @param sources the source file of each class */
    record Result(DataFile classes, Map<String, String> sources, List<Complaint> errors) implements Serializable {}

    /** @param place absent if the compiler names none */
    record Complaint(@Nullable Place place, String message) implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        if (sources.isEmpty()) {
            return new Result(Jars.write(bench, Map.of()), Map.of(), List.of());
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw MillraceException.mistake(
                    place,
                    "compiling Java needs a JDK, but " + System.getProperty("java.home")
                            + " has no compiler. Set JAVA_HOME to a JDK, or name only jars under 'code'.");
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (CompilerFiles files = new CompilerFiles(compiler, diagnostics, sources, jars)) {
            compiler.getTask(new StringWriter(), files, diagnostics, OPTIONS, null, files.units())
                    .call();
            List<Complaint> errors = diagnostics.getDiagnostics().stream()
                    .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                    .map(diagnostic -> complaint(diagnostic, files))
                    .toList();
            return new Result(Jars.write(bench, files.classes()), files.sourceOfEachClass(), errors);
        } catch (IOException e) {
            throw MillraceException.cannot("compile the pipeline's code", e);
        }
    }

    private static Complaint complaint(Diagnostic<? extends JavaFileObject> diagnostic, CompilerFiles files) {
        String message = diagnostic
                .getMessage(Locale.ROOT)
                .strip()
                .replaceAll("\\s*\\R\\s*", "; ")
                .replaceAll(" +", " ");
        Place place = diagnostic.getLineNumber() == Diagnostic.NOPOS
                ? null
                : new Place(files.nameOf(diagnostic.getSource()), (int) diagnostic.getLineNumber(), (int)
                        diagnostic.getColumnNumber());
        return new Complaint(place, message);
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long weight() {
        return sources.size();
    }

    @Override
    public boolean staysWithCoordinator() {
        return true;
    }
}
