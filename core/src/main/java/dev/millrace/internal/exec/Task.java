package dev.millrace.internal.exec;

import dev.millrace.internal.sql.DataFile;
import java.io.Serializable;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/**
 * A deterministic unit of work. It is a record of its parameters and inputs, which together are its key in the store.
 *
 * <p>It reads only the {@link DataFile}s among its fields, writes files only through its {@link TaskContext}, and
 * cannot tell which engine runs it.
 *
 * @param <R> a record of what it found and wrote, which becomes its manifest
 */
public interface Task<R extends Serializable> extends Serializable {
    R run(TaskContext context);

    /** The class that a manifest is read as. A task names it where it implements this interface, or one that extends it. */
    @SuppressWarnings("unchecked") // that type argument is R
    default Class<R> resultType() {
        for (Type implemented : getClass().getGenericInterfaces()) {
            if (implemented instanceof ParameterizedType task
                    && Task.class.isAssignableFrom((Class<?>) task.getRawType())) {
                return (Class<R>) task.getActualTypeArguments()[0];
            }
        }
        throw new IllegalStateException(getClass() + " does not name its result");
    }

    /** A rough cost, in rows. The heaviest tasks of a stage start first. */
    long weight();

    /** About how much of the Java heap the task needs, beyond what every task does. */
    default long heapBytes() {
        return 0;
    }

    /** Whether it needs no more heap than {@link #heapBytes} whatever its rows, so that DuckDB may have what is left unused. */
    default boolean lendsUnusedHeap() {
        return false;
    }

    /** Whether the task runs in the coordinator's process on any engine, as it needs tools that workers may lack. */
    default boolean staysWithCoordinator() {
        return false;
    }

    /** Whether the task may use cores that would otherwise be idle. It must then make no callback from DuckDB. */
    default boolean usesSpareCores() {
        return false;
    }
}
