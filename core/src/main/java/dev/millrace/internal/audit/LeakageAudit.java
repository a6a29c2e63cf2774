package dev.millrace.internal.audit;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.AuditDifference;
import dev.millrace.result.AuditFindings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Looks for leakage of future data into one table, by computing it again as of earlier cut-off times. If its last steps
 * drop the time column, the rows are compared before those steps.
 */
public final class LeakageAudit {
    private static final int MAX_CUT_OFFS = 200;

    /** About how many rows are compared at a cut-off: the latest, which are those that a short look ahead changes. */
    private static final long SAMPLE_ROWS = 10_000;

    private final PlanningContext planning;
    private final StepOutput compared;
    private final List<StepOutput> rest;
    private final EventVisibility visibility;

    /** The lineage at the end of the table, with a mark for each column of the step output that is compared. */
    private final Lineage lineage;

    private final List<Column> columns;

    public LeakageAudit(PlanningContext planning, BoundTable table) {
        List<StepOutput> route = StepOutput.end(table).route();
        String untimed = "the rows of '" + table.name()
                + "' have no time, so none can be compared with what was known then. Give the table a 'time'.";
        int index = lastTimed(route, planning.times()).orElseThrow(() -> MillraceException.mistake(untimed));
        this.planning = planning;
        this.compared = route.get(index);
        this.rest = route.subList(index + 1, route.size());
        this.visibility = compared.visibility(planning.times()).orElseThrow();
        this.columns = table.schema().columns();
        LabelLineage lineages = new LabelLineage(planning.times());
        Lineage marked = lineages.at(compared);
        for (String name : Column.names(compared.schema().columns())) {
            marked = marked.with(name, Lineage.union(marked.of(name), Set.of(new Lineage.Compared(name))));
        }
        this.lineage = lineages.along(rest, marked);
    }

    /** Row-wise steps at the end that drop {@code known_at} are left out too: they cannot leak. */
    private static Optional<Integer> lastTimed(List<StepOutput> route, TimeSql times) {
        Optional<Integer> last = Optional.empty();
        for (int i = route.size() - 1; i >= 0; i--) {
            Optional<EventVisibility> visibility = route.get(i).visibility(times);
            if (visibility.isPresent() && !lacksKnownAt(route.get(i), visibility.get())) {
                return Optional.of(i);
            }
            last = last.isEmpty() && visibility.isPresent() ? Optional.of(i) : last;
            if (last.isPresent() && !route.get(i).isRowWise()) {
                break;
            }
        }
        return last;
    }

    private static boolean lacksKnownAt(StepOutput output, EventVisibility visibility) {
        return output.schema().roles().knownAt().isPresent() && !visibility.isStated();
    }

    public AuditFindings run(int cutOffs) {
        if (cutOffs < 1 || cutOffs > MAX_CUT_OFFS) {
            throw MillraceException.mistake("--cut-offs must be from 1 to " + MAX_CUT_OFFS + ", not " + cutOffs + ".");
        }
        PlannedTable rows = compared.whole(planning);
        TimeIndexedTable whole = TimeIndexedTable.of(planning, Blocks.withStableOrder(planning, rows), visibility);
        CutOffComparison comparison = new CutOffComparison(visibility, keys(compared.schema()), toCompare());
        List<Long> times = CutOffSelector.choose(planning, whole, comparison.keys(), cutOffs);
        Map<String, AuditDifference> selfLabelled =
                new SelfReadingLabelCheck(planning, cutOffs).along(compared.route());
        return findings(times, selfLabelled, planning.inParallel(times, time -> {
            PlanningContext then = planning.within("at " + Instant.EPOCH.plusNanos(time));
            Interval latest = whole.upTo(time, SAMPLE_ROWS);
            TimeIndexedTable past = TimeIndexedTable.of(then, new PipelineAsOf(time).rows(then, compared), visibility);
            return comparison.of(then, whole.during(latest), past.during(latest), time);
        }));
    }

    /** The key columns, without floating-point ones: a rounding difference in those would split a group. */
    static List<Column> keys(Schema schema) {
        return schema.roles().key().orElse(List.of()).stream()
                .flatMap(key -> Column.find(schema.columns(), key.value()).stream())
                .filter(key -> !key.type().isReal())
                .toList();
    }

    /** The columns that reach the end of the table as something other than a label, in any of its rows. */
    private List<Column> toCompare() {
        Set<Lineage.Mark> used =
                lineage.across(Lists.filter(Column.names(columns), name -> !lineage.hasOnlyLabels(name)));
        return Lists.filter(compared.schema().columns(), column -> used.contains(new Lineage.Compared(column.name())));
    }

    private AuditFindings findings(
            List<Long> times, Map<String, AuditDifference> selfLabelled, List<CutOffComparison.Outcome> outcomes) {
        Map<String, AuditDifference> leaks = new LinkedHashMap<>();
        for (String name : Column.names(compared.schema().columns())) {
            first(outcomes, outcome -> Optional.ofNullable(outcome.changed().get(name)))
                    .ifPresent(example -> leaks.put(name, example));
        }
        List<String> sound = new ArrayList<>();
        List<String> exempt = new ArrayList<>();
        Map<String, String> unchecked = new LinkedHashMap<>();
        for (String name : Column.names(columns)) {
            Set<Lineage.Mark> marks = lineage.of(name);
            boolean hasLeak = !lineage.hasOnlyLabels(name)
                    && leaks.keySet().stream().map(Lineage.Compared::new).anyMatch(marks::contains);
            if (hasLeak) {
                continue;
            }
            if (lineage.hasLabels(name)) {
                if (!selfLabelled.containsKey(name)) {
                    exempt.add(name);
                }
            } else {
                uncheckedReason(marks).ifPresentOrElse(reason -> unchecked.put(name, reason), () -> sound.add(name));
            }
        }
        // Without 'known_at', a row that arrived late cannot be told from one that vanished.
        boolean mayBeLate = lacksKnownAt(compared, visibility);
        return new AuditFindings(
                Lists.map(times, Instant.EPOCH::plusNanos),
                outcomes.stream().mapToLong(CutOffComparison.Outcome::rows).sum(),
                mayBeLate ? Optional.empty() : first(outcomes, CutOffComparison.Outcome::vanished),
                first(outcomes, CutOffComparison.Outcome::appeared),
                leaks,
                selfLabelled,
                sound,
                exempt,
                unchecked,
                mayBeLate ? Optional.of("the column of 'known_at' was dropped") : uncheckedReason(lineage.rows()));
    }

    /** Why a value with these marks may leak although nothing changed. */
    private Optional<String> uncheckedReason(Set<Lineage.Mark> marks) {
        String untimed = Lists.ofType(marks, Lineage.Untimed.class).stream()
                .map(source -> "'" + source.table() + "'")
                .sorted()
                .collect(joining(" and "));
        return rest.stream()
                .filter(output -> !output.isRowWise())
                .findFirst()
                .map(output -> "the rows have no time after " + output.name())
                .or(() ->
                        untimed.isEmpty() ? Optional.empty() : Optional.of("read from " + untimed + " without a time"));
    }

    private static Optional<AuditDifference> first(
            List<CutOffComparison.Outcome> outcomes,
            Function<CutOffComparison.Outcome, Optional<AuditDifference>> example) {
        return outcomes.stream()
                .flatMap(outcome -> example.apply(outcome).stream())
                .findFirst();
    }
}
