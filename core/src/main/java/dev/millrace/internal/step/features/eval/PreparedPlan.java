package dev.millrace.internal.step.features.eval;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.vector.ColumnVector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What every evaluation of a plan needs, whatever its rows. It keeps the loops of the folds, as the user's may be costly to make. */
public final class PreparedPlan {
    final FeaturePlan plan;
    final ZoneId zone;
    final FoldLoops loops;
    final boolean seeksLastEvents;
    final Map<FeaturePlan.Request, SharedCategories> categories;

    /** For each request, a vector with no rows for each column of its result. */
    final List<List<ColumnVector>> emptyResults;

    /**
     * The requests on each operand, which are computed together while its values are in the cache. Those of one fold and one
     * window are in one list, as they read the same states.
     */
    final Map<Fold.Operand, List<List<Integer>>> requests = new LinkedHashMap<>();

    public PreparedPlan(FeaturePlan plan, ZoneId zone) {
        this.plan = plan;
        this.zone = zone;
        this.loops = new FoldLoops(plan);
        this.categories = SharedCategories.in(plan, loops);
        this.seeksLastEvents = plan.seeksLastEvents();
        this.emptyResults = Lists.indexed(
                plan.requests().size(),
                request -> Lists.map(
                        plan.foldOf(request)
                                .encodedResult(plan.resultColumn(request).name()),
                        ColumnVector::new));
        Map<List<Integer>, List<Integer>> byStates = new LinkedHashMap<>();
        for (int number = 0; number < plan.requests().size(); number++) {
            FeaturePlan.Request request = plan.requests().get(number);
            byStates.computeIfAbsent(List.of(request.fold(), request.window()), unused -> new ArrayList<>())
                    .add(number);
        }
        for (List<Integer> sharing : byStates.values()) {
            SharedCategories shared = categories.get(plan.requests().get(sharing.get(0)));
            Fold.Operand operand = shared == null ? plan.foldOf(sharing.get(0)).operand() : shared.operand();
            requests.computeIfAbsent(operand, unused -> new ArrayList<>()).add(sharing);
        }
        // Neighbours then have different windows, so threads seldom wait for a pass that they share.
        requests.values()
                .forEach(onOperand -> onOperand.sort(Comparator.comparingInt(
                        sharing -> plan.requests().get(sharing.get(0)).fold())));
    }
}
