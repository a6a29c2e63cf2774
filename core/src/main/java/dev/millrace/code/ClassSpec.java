package dev.millrace.code;

import dev.millrace.error.Text;
import dev.millrace.plan.Scope;
import dev.millrace.yaml.Fields;
import dev.millrace.yaml.Node;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The {@code class} and {@code params} of an extension point, as they are written.
 *
 * @param factory what a Java program gave in place of a name
 */
public record ClassSpec(Text name, List<Node.Entry> params, Optional<Factory> factory) {
    /** Reads them from a map that may have other keys too. */
    public static ClassSpec read(Fields fields) {
        Node type = fields.required("class", Function.identity());
        return new ClassSpec(
                type.text(), fields.essential("params", Node::entries).orElse(List.of()), type.given(Factory.class));
    }

    /** Finds the class, and checks that it implements {@code contract} and takes these parameters. */
    public Maker bind(Scope scope, Class<?> contract) {
        return factory.isPresent()
                ? new GivenCode(name, factory.get())
                : scope.shared(CodeBase.class).bind(this, contract);
    }
}
