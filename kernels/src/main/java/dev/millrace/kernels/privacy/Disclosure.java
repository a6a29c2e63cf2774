package dev.millrace.kernels.privacy;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which cells may be published, for some questions that have the same value expression. A <i>cell</i> is one
 * question for one peer group at one level. The attacker knows every published cell's exact total, who is in each group,
 * and the rows of two owners.
 *
 * <ol>
 *   <li>Every published cell is {@link Safety safe}.
 *   <li>So is each obvious remainder, unless it is empty: a cell less the published cells of the same question that lie
 *       wholly inside it, and a question less the published questions nested in it for the same group.
 *   <li>No linear {@link Combinations combination} of published cells involves fewer than the least owners, unless it
 *       involves none.
 *   <li>A cell {@link Changes differs} from every earlier release by nothing or by a safe set.
 *   <li>Nothing else is told. The result, {@link Cells}, gives no total that is withheld.
 * </ol>
 *
 * <p>Cells are taken closest level first, and within a group narrowest question first. One that no subject still needs is
 * not published at all.
 */
public final class Disclosure {
    private final Population population;
    private final Items rows;
    private final boolean additive;
    private final Changes changes;
    private final Set<Rule> rules;
    private final Totals totals;
    private final List<Cells> questions;
    private final Map<Items, Combinations> combinations = new LinkedHashMap<>();
    private final Map<Rule, Long> withheld = new EnumMap<>(Rule.class);
    private long published;

    /**
     * Decides every cell.
     *
     * @param values for each question, each subject's value, or NaN if it has none
     * @param rows a subject's rows that match the same questions are an item
     * @param additive whether a value is the sum of its items' amounts. If not, those only say how many rows there are, and
     *     the values are guarded both as if they were sums and as they are
     * @param rules those to keep: all, except in a test of the tests
     */
    public Disclosure(
            Population population,
            double[][] values,
            Items rows,
            boolean additive,
            Changes changes,
            Safety safety,
            Set<Rule> rules) {
        this.population = population;
        this.rows = rows;
        this.additive = additive;
        this.changes = changes;
        this.rules = new TreeSet<>(rules);
        this.totals = new Totals(safety, population.ownerCount());
        this.questions = Stream.of(values)
                .map(ofQuestion -> new Cells(population, ofQuestion))
                .toList();
        for (Items items : additive ? List.of(rows) : List.of(rows, Items.ofValues(population, values))) {
            combinations.put(items, new Combinations(population, items, safety.minOwners()));
        }
        for (int level = 0; level < population.levels(); level++) {
            for (int group = 0; group < population.groups(level); group++) {
                new Group(level, group).decide();
            }
        }
    }

    public Cells cells(int question) {
        return questions.get(question);
    }

    public long published() {
        return published;
    }

    public long withheld(Rule rule) {
        return withheld.getOrDefault(rule, 0L);
    }

    private final class Group {
        private final int level;
        private final int number;
        private final int[] leaves;
        private final Map<Items, Items.Layout> layouts = new HashMap<>();
        private final List<Integer> publishedHere = new ArrayList<>();

        Group(int level, int number) {
            this.level = level;
            this.number = number;
            this.leaves = population.leavesOf(level, number);
        }

        void decide() {
            List<Integer> needed = IntStream.range(0, questions.size())
                    .filter(question -> questions.get(question).isNeededBy(leaves))
                    .boxed()
                    .sorted(Comparator.comparingInt(
                            question -> layout(rows).cells()[question].cardinality()))
                    .toList();
            for (int question : needed) {
                decide(question);
            }
        }

        private void decide(int question) {
            for (Rule rule : rules) {
                if (!keeps(rule, question)) {
                    withheld.merge(rule, 1L, Long::sum);
                    return;
                }
            }
            publish(question);
        }

        private boolean keeps(Rule rule, int question) {
            Cells cells = questions.get(question);
            return switch (rule) {
                case CELL -> {
                    cells.add(totals, leaves, 1);
                    yield totals.judge() == Totals.Verdict.SAFE;
                }
                case RELEASES -> !changes.isTelling(question, level, number);
                case REMAINDERS -> isSafeLessNested(question) && cells.leavesSafeRemainders(level, number, totals);
                case COMBINATIONS -> combinesSafely(question);
            };
        }

        private boolean combinesSafely(int question) {
            for (Map.Entry<Items, Combinations> guard : combinations.entrySet()) {
                Items.Layout layout = layout(guard.getKey());
                if (!guard.getValue().admits(layout.patternsOf(layout.cells()[question]))) {
                    return false;
                }
            }
            return true;
        }

        /** A nested question is narrower, so it has been decided. */
        private boolean isSafeLessNested(int question) {
            Items.Layout layout = layout(rows);
            BitSet whole = layout.cells()[question];
            BitSet outside = (BitSet) whole.clone();
            outside.flip(0, layout.patterns().length);
            BitSet rest = (BitSet) whole.clone();
            for (int other : publishedHere) {
                BitSet part = layout.cells()[other];
                if (!part.intersects(outside) && !part.equals(whole)) {
                    rest.andNot(part);
                    if (!additive && !differHarmlessly(question, other)) {
                        return false;
                    }
                }
            }
            if (rest.equals(whole)) {
                return true;
            }
            for (int pattern : layout.patternsOf(rest)) {
                rows.addPattern(totals, pattern);
            }
            return totals.isSafeRemainder();
        }

        private boolean differHarmlessly(int question, int other) {
            questions.get(question).add(totals, leaves, 1);
            questions.get(other).add(totals, leaves, -1);
            return totals.isHarmlessDifference();
        }

        private void publish(int question) {
            questions.get(question).setPublished(level, number, true);
            publishedHere.add(question);
            published++;
            if (rules.contains(Rule.COMBINATIONS)) {
                combinations.values().forEach(Combinations::publish);
            }
        }

        private Items.Layout layout(Items items) {
            return layouts.computeIfAbsent(items, unused -> items.layOut(leaves, questions.size()));
        }
    }
}
