package dev.millrace.internal.udf.code;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.result.SourceLocation;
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
record CompileSources(Map<String, DataFile> sources, List<DataFile> jars, SourceLocation place)
        implements Task<CompileSources.Result> {
    /** Whichever Java compiles them, the classes must load on a cluster that runs the oldest. */
    private static final List<String> OPTIONS =
            List.of("--release", "17", "-g", "-parameters", "-proc:none", "-nowarn");

    /** @param sources the source file of each class */
    record Result(DataFile classes, Map<String, String> sources, List<CompileError> errors) implements Serializable {}

    /** @param place absent if the compiler names none */
    record CompileError(@Nullable SourceLocation place, String message) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        if (sources.isEmpty()) {
            return new Result(Jars.write(context, Map.of()), Map.of(), List.of());
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw MillraceException.mistake(
                    place,
                    "compiling Java needs a JDK, but " + System.getProperty("java.home")
                            + " has no compiler. Set JAVA_HOME to a JDK, or name only jars under 'code'.");
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (CompilerFileManager files = new CompilerFileManager(compiler, diagnostics, sources, jars)) {
            compiler.getTask(new StringWriter(), files, diagnostics, OPTIONS, null, files.units())
                    .call();
            List<CompileError> errors = diagnostics.getDiagnostics().stream()
                    .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                    .map(diagnostic -> compileError(diagnostic, files))
                    .toList();
            return new Result(Jars.write(context, files.classes()), files.sourceOfEachClass(), errors);
        } catch (IOException e) {
            throw MillraceException.cannot("compile the pipeline's code", e);
        }
    }

    private static CompileError compileError(
            Diagnostic<? extends JavaFileObject> diagnostic, CompilerFileManager files) {
        String message = diagnostic
                .getMessage(Locale.ROOT)
                .strip()
                .replaceAll("\\s*\\R\\s*", "; ")
                .replaceAll(" +", " ");
        SourceLocation place = diagnostic.getLineNumber() == Diagnostic.NOPOS
                ? null
                : new SourceLocation(files.nameOf(diagnostic.getSource()), (int) diagnostic.getLineNumber(), (int)
                        diagnostic.getColumnNumber());
        return new CompileError(place, message);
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
