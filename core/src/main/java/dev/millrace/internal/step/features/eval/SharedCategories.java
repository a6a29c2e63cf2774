package dev.millrace.internal.step.features.eval;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.AggregateKernel;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.step.features.eval.FeaturePlan.Request;
import dev.millrace.kernels.aggregate.CategorySums;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The categories of an {@code each} whose counts and sums over one window come from one {@link CategorySums}.
 *
 * @param operand has the events of every category, and the category's number as its last input
 */
record SharedCategories(Fold.Operand operand, List<Integer> numbers) {
    /** Fewer categories are quicker one by one. */
    private static final int FEWEST = 3;

    /** With more, the arrays that a pass writes would not stay in the cache. */
    private static final int MOST = 32;

    /** Those of each request that shares its passes. Late events are merged one category at a time, so none does then. */
    static Map<Request, SharedCategories> in(FeaturePlan plan, FoldLoops loops) {
        record Pass(Fold.Operand operand, int window) {}
        Map<Pass, List<Request>> passes = new LinkedHashMap<>();
        for (Request request : plan.late() ? List.<Request>of() : plan.requests()) {
            Fold fold = plan.folds().get(request.fold());
            Fold.Operand all = ofAllCategories(fold.operand());
            if (all != null
                    && fold.kernel() instanceof AggregateKernel.Mergeable
                    && loops.use(request.fold(), CategorySums::includes)) {
                passes.computeIfAbsent(new Pass(all, request.window()), unused -> new ArrayList<>())
                        .add(request);
            }
        }
        Map<Request, SharedCategories> shared = new HashMap<>();
        passes.forEach((pass, requests) -> {
            List<Integer> numbers = Lists.distinct(Lists.map(requests, request -> number(plan, request)));
            if (numbers.size() >= FEWEST && numbers.size() <= MOST) {
                requests.forEach(request -> shared.put(request, new SharedCategories(pass.operand(), numbers)));
            }
        });
        return shared;
    }

    private static Fold.@Nullable Operand ofAllCategories(Fold.Operand operand) {
        Fold.Category category = operand.category();
        return category == null
                ? null
                : new Fold.Operand(
                        operand.selector(),
                        Lists.plus(operand.inputs(), category.input()),
                        operand.lastOfInstant(),
                        null);
    }

    static int number(FeaturePlan plan, Request request) {
        return requireNonNull(plan.folds().get(request.fold()).operand().category())
                .number();
    }
}
