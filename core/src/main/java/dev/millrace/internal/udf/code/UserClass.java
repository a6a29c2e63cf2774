package dev.millrace.internal.udf.code;

import dev.millrace.internal.base.error.SourceText;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * One of the user's classes, with its parameters. As a field of a task, it puts into the key exactly the code and files
 * that an instance can load.
 *
 * @param arguments for each parameter of the constructor, its items as {@link ParameterBinder} keeps them
 */
record UserClass(SourceText name, String binaryName, UserClassPath path, List<List<Serializable>> arguments)
        implements ExtensionFactory {
    @Override
    public <T> T create(Class<T> contract) throws ReflectiveOperationException {
        return contract.cast(
                ParameterBinder.of(loader().loadClass(binaryName), name).construct(arguments));
    }

    @Override
    public ClassLoader loader() {
        return UserClassLoader.of(path);
    }

    @Override
    public String explain(Throwable thrown) {
        return UserCodeError.of(
                thrown,
                frame -> UserClassLoader.NAME.equals(frame.getClassLoaderName()),
                frame -> Optional.ofNullable(path.sources().get(frame.getClassName())));
    }
}
