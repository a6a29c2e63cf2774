package dev.millrace.pipeline;

import dev.millrace.error.Text;
import dev.millrace.plan.Roles;
import dev.millrace.plan.Step;
import dev.millrace.read.ReadSpec;
import dev.millrace.write.WriteSpec;
import java.util.List;
import java.util.Optional;

/** One entry under {@code tables}. It has either {@code read} or {@code from}. */
public record TableSpec(
        Text name,
        Optional<ReadSpec> read,
        Optional<Text> from,
        List<NamedStep> steps,
        Roles roles,
        Optional<WriteSpec> write) {
    public record NamedStep(String verb, Step step) {}
}
