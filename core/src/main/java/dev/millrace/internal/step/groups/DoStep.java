package dev.millrace.internal.step.groups;

import dev.millrace.api.GroupFunction;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.ReadSpec;
import dev.millrace.internal.source.RejectingStep;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.RowCursor;
import dev.millrace.internal.udf.code.ClassSpec;
import dev.millrace.internal.udf.code.ExtensionFactory;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The step {@code do}: replaces each group by the rows that one of the user's classes makes of it. */
public record DoStep(ClassSpec type, Optional<Boolean> rejectsBadRows) implements RejectingStep {
    public static DoStep read(YamlNode node) {
        YamlFields fields = node.fields(List.of("class", "params", "bad_rows"));
        Optional<Boolean> rejects = fields.optional("bad_rows", ReadSpec::isReject);
        return new DoStep(ClassSpec.read(fields), rejects);
    }

    @Override
    public SourceLocation place() {
        return type.name().place();
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input, Optional<Consumer<RowCounts>> rejects) {
        ExtensionFactory function = type.bind(scope, GroupFunction.class);
        RowCursor cursor = new RowCursor();
        function.check(() -> function.create(GroupFunction.class).declare(cursor));
        DeclaredColumns declared =
                DeclaredColumns.bind(function.name(), cursor, input, input.groupColumns(), scope.mistakes());
        if (declared.writes().isEmpty()) {
            throw function.name().mistake(function.name() + " writes no column. Declare one, as with writeDouble().");
        }
        Schema schema = input.summarisedAs(input.groupColumns()).plus(declared.writes());
        return new BoundDo(function, declared, schema, input.groupColumns(), rejects);
    }
}
