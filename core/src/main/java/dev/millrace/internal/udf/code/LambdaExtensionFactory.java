package dev.millrace.internal.udf.code;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.ClassLoaderObjectStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lambda or an instance that the calling program gives, for one run. Nothing can tell what it captures or calls, so its
 * tasks' keys hold a random id and are never found in the cache. Later tasks are keyed by what it wrote, as always.
 */
final class LambdaExtensionFactory implements ExtensionFactory {
    private final SourceText name;
    private final String runId = UUID.randomUUID().toString();

    // Transient fields stay out of a task's key.
    private transient byte[] serialised;
    private transient @Nullable Supplier<?> instances;
    private transient ClassLoader loader;

    LambdaExtensionFactory(SourceText name, InstanceSupplier factory) {
        this.name = name;
        this.instances = factory.instances();
        this.serialised = factory.isRemote() ? serialise(name, factory.instances()) : new byte[0];
        this.loader = Thread.currentThread().getContextClassLoader();
    }

    private static byte[] serialise(SourceText name, Supplier<?> instances) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(instances);
        } catch (IOException e) {
            String why = e instanceof NotSerializableException
                    ? "it holds a " + e.getMessage() + ", which is not Serializable"
                    : e.getMessage();
            throw name.mistake(name + " cannot be sent to Spark's executors: " + why
                    + ". Capture only the values that it needs, or make the object inside it.");
        }
        return bytes.toByteArray();
    }

    @Override
    public SourceText name() {
        return name;
    }

    @Override
    public <T> T create(Class<T> contract) throws IOException {
        if (instances == null) {
            instances = deserialise();
        }
        return contract.cast(requireNonNull(instances.get(), "the factory gave null"));
    }

    private Supplier<?> deserialise() throws IOException {
        try (ObjectInputStream objects = new ClassLoaderObjectStream(serialised, loader)) {
            return (Supplier<?>) objects.readObject();
        } catch (ClassNotFoundException missing) {
            throw failure(
                    "needs the class " + missing.getMessage()
                            + ", which Spark's executors lack. Start the program with spark-submit, or name its jar in spark.jars.");
        }
    }

    @Override
    public ClassLoader loader() {
        return loader;
    }

    @Override
    public String explain(Throwable thrown) {
        return UserCodeError.of(thrown, frame -> source(frame).isPresent() || isApplicationFrame(frame), this::source);
    }

    private Optional<String> source(StackTraceElement frame) {
        return Optional.ofNullable(frame.getFileName()).filter(name.place().file()::equals);
    }

    private static boolean isApplicationFrame(StackTraceElement frame) {
        return Stream.of("java.", "jdk.", "sun.", "org.duckdb.", "dev.millrace.")
                .noneMatch(frame.getClassName()::startsWith);
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeObject(serialised);
    }

    /** On an executor, the thread's loader is the one that has the application's jars. */
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        serialised = (byte[]) in.readObject();
        loader = Thread.currentThread().getContextClassLoader();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LambdaExtensionFactory code && code.runId.equals(runId);
    }

    @Override
    public int hashCode() {
        return runId.hashCode();
    }
}
