package dev.millrace.internal.aggregate;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.function.Function;

/**
 * One aggregate call, as the kernels that compute it and the SQL that finishes their results.
 *
 * @param finish takes the SQL of each kernel call's result, in order
 * @param expressions the user's expressions that are evaluated for each event; the last is an argument
 */
public record BoundAggregate(
        List<KernelCall> calls,
        SqlType type,
        Function<List<String>, String> finish,
        List<TypedExpression> expressions) {
    /** The same aggregate, over the events of one category. */
    public BoundAggregate within(EventCategory category) {
        return new BoundAggregate(Lists.map(calls, call -> call.within(category)), type, finish, expressions);
    }

    public boolean isOfLastEvent() {
        return calls.get(0).kernel().lastEvents() == 1;
    }

    /** Whether its value may depend on the order of events of equal time. */
    public boolean dependsOnOrder() {
        return calls.stream()
                .anyMatch(
                        call -> call.lastOfInstant() || call.kernel().ofStates().dependsOnOrder());
    }

    public boolean hasVariableState() {
        return calls.stream().anyMatch(call -> call.kernel().hasVariableState());
    }

    public boolean holdsWindow() {
        return calls.stream().anyMatch(call -> call.kernel().holdsWindow());
    }
}
