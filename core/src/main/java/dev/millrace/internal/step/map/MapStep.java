package dev.millrace.internal.step.map;

import dev.millrace.api.RowMap;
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

/** The step {@code map}: adds the columns that one of the user's classes computes from each row. */
public record MapStep(ClassSpec type, Optional<Boolean> rejectsBadRows) implements RejectingStep {
    public static MapStep read(YamlNode node) {
        YamlFields fields = node.fields(List.of("class", "params", "bad_rows"));
        Optional<Boolean> rejects = fields.optional("bad_rows", ReadSpec::isReject);
        return new MapStep(ClassSpec.read(fields), rejects);
    }

    @Override
    public SourceLocation place() {
        return type.name().place();
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input, Optional<Consumer<RowCounts>> rejects) {
        ExtensionFactory map = type.bind(scope, RowMap.class);
        RowCursor cursor = new RowCursor();
        map.check(() -> map.create(RowMap.class).declare(cursor));
        DeclaredColumns declared = DeclaredColumns.bind(map.name(), cursor, input, input.columns(), scope.mistakes());
        return new BoundMap(map, declared, input.plus(declared.writes()), rejects);
    }
}
