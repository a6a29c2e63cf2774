package dev.millrace.internal.udf.code;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.duckdb.QueryException;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** Makes instances of a user's class or lambda in any process, and explains what they throw. It can be a field of a task. */
public interface ExtensionFactory extends Serializable {
    /** What the pipeline calls it. */
    SourceText name();

    /** Makes an instance. Call this within {@link #call}, as it runs the user's code. */
    <T> T create(Class<T> contract) throws Exception;

    /** The loader for the classes of the instances, and of what they serialise. */
    ClassLoader loader();

    /** One line on what was thrown, and where. */
    String explain(Throwable thrown);

    /**
     * Runs the user's code, with its loader as the thread's own, where libraries look for their plug-ins.
     *
     * @param toException makes what to throw, from the explanation of what the code threw
     */
    default <T> T call(Callable<T> work, Function<String, MillraceException> toException) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        thread.setContextClassLoader(loader());
        try {
            return work.call();
        } catch (MillraceException | AlreadyReported | QueryException | OutOfMemoryError notFromUserCode) {
            throw notFromUserCode;
        } catch (Throwable thrown) {
            throw toException.apply(explain(thrown));
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    /** Runs the user's code while the pipeline is checked, when whatever it throws is a mistake. */
    default <T> T check(Callable<T> work) {
        return call(work, why -> name().mistake(name() + " cannot be used like this: " + why + "."));
    }

    /** Runs the user's code in a worker, before there is any row to blame. */
    default <T> T prepare(Callable<T> work) {
        return call(work, why -> failure("could not be set up: " + why + "."));
    }

    /** A failure at the place that names the code. The message is that name, and then the rest of a sentence. */
    default MillraceException failure(String rest) {
        return MillraceException.failure(name().place(), name() + " " + rest);
    }
}
