package dev.millrace.code;

import dev.millrace.error.Text;
import dev.millrace.plan.Scope;
import dev.millrace.yaml.Fields;
import dev.millrace.yaml.Node;
import java.util.List;

/** The {@code class} and {@code params} of an extension point, as they are written. */
public record ClassSpec(Text name, List<Node.Entry> params) {
    /** Reads them from a map that may have other keys too. */
    public static ClassSpec read(Fields fields) {
        return new ClassSpec(
                fields.required("class", Node::text),
                fields.essential("params", Node::entries).orElse(List.of()));
    }

    /** Finds the class, and checks that it implements {@code contract} and takes these parameters. */
    public UserClass bind(Scope scope, Class<?> contract) {
        return scope.shared(CodeBase.class).bind(this, contract);
    }
}
