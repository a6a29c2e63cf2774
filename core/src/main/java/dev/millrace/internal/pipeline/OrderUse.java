package dev.millrace.internal.pipeline;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the tables whose order of rows nothing uses, so that their joins need not carry it. */
public final class OrderUse {
    /** Each comes after those that it reads. */
    private final List<BoundTable> tables = new ArrayList<>();

    private final Set<String> asked = new HashSet<>();

    void add(BoundTable table) {
        tables.add(table);
    }

    /** Notes that something may use a table's order, other than the tables whose own order is made from it. */
    public void ask(BoundTable table) {
        asked.add(table.name());
    }

    /** The names of those tables, and of the {@linkplain BoundTable#after first steps} of any, so that these share its tasks. */
    public Set<String> unused() {
        return unused(tables, asked);
    }

    /** The same while the pipeline is being bound, for the steps of a table before one that reads its rows in order. */
    Set<String> unusedBy(BoundTable soFar) {
        return unused(Lists.plus(tables, soFar), new HashSet<>(Lists.plus(asked, soFar.name())));
    }

    private static Set<String> unused(List<BoundTable> tables, Set<String> asked) {
        Set<String> used = new HashSet<>(asked);
        Set<String> unused = new HashSet<>();
        for (int i = tables.size() - 1; i >= 0; i--) {
            BoundTable table = tables.get(i);
            List<BoundStep> steps = Lists.map(table.steps(), BoundTable.Labelled::step);
            boolean isSorted = !table.schema().order().arranged().isEmpty();
            List<Predicate<String>> needs =
                    BoundStep.needsOf(steps, BoundStep.allColumns(isSorted || used.contains(table.name())));
            for (int count = 0; count <= steps.size(); count++) {
                BoundTable rows = table.after(count);
                if (rows.schema().order().isUsed(needs.get(count))) {
                    Optional<BoundTable> other =
                            count == 0 ? table.from() : steps.get(count - 1).takesOrderOf();
                    other.map(BoundTable::name).ifPresent(used::add);
                } else {
                    unused.add(rows.name());
                }
            }
        }
        return unused;
    }
}
