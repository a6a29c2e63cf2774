package dev.millrace.internal.udf.code;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The {@code class} and {@code params} of an extension point, as they are written.
 *
 * @param factory what a Java program gave in place of a name
 */
public record ClassSpec(SourceText name, List<YamlNode.Entry> params, Optional<InstanceSupplier> factory) {
    /** Reads them from a map that may have other keys too. */
    public static ClassSpec read(YamlFields fields) {
        YamlNode type = fields.required("class", Function.identity());
        return new ClassSpec(
                type.text(),
                fields.essential("params", YamlNode::entries).orElse(List.of()),
                type.given(InstanceSupplier.class));
    }

    /** Finds the class, and checks that it implements {@code contract} and takes these parameters. */
    public ExtensionFactory bind(BindingScope scope, Class<?> contract) {
        return factory.isPresent()
                ? new LambdaExtensionFactory(name, factory.get())
                : scope.shared(UserCodeBase.class).bind(this, contract);
    }
}
