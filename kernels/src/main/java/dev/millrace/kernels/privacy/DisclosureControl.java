package dev.millrace.kernels.privacy;

import dev.millrace.kernels.collect.GroupedIndex;
import dev.millrace.kernels.collect.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides which cells may be published, for some questions that could disclose each other. A <i>cell</i> is one question for
 * one peer group at one level. The attacker knows every published cell's exact total, who is in each group, and the rows of
 * two owners.
 *
 * <ol>
 *   <li>Every published cell is {@link DominanceRule safe}.
 *   <li>So is each obvious remainder, unless it is empty: a cell less the published cells of the same question that lie
 *       wholly inside it, and a question less the published questions nested in it for the same group.
 *   <li>No linear {@link LinearCombinationCheck combination} of published cells involves fewer than the least owners, unless it
 *       involves none.
 *   <li>A cell {@link ReleaseDifferences differs} from every earlier release by nothing or by a safe set, and so does what is left of it without the
 *       closer cells that were published. If that is all that it
 *       fails, its subjects keep their earlier figures.
 *   <li>Two published cells that {@link ProportionalCells are nearly proportional} differ by nothing or by a safe set. So do
 *       a few of the same rows that have {@link MajorityRelations one linear relation} for most owners.
 *   <li>Nothing else is told. The result, {@link QuestionCells}, gives no total that is withheld.
 * </ol>
 *
 * <p>Cells are taken closest level first, and within a group narrowest question first. One that no subject still needs is
 * not published at all.
 */
public final class DisclosureControl {
    /** Rule 3 over some items, for the questions of one formula or of all. */
    private record Guard(CellItems items, int formula, LinearCombinationCheck combinations) {}

    private static final int EVERY_FORMULA = -1;

    private final SubjectPopulation population;
    private final List<QuestionValues> questions;
    private final QuestionRelations relations;
    private final ReleaseDifferences changes;
    private final PrivacyRule[] rules;
    private final boolean checksCombinations;
    private final OwnerTotals totals;
    private final List<QuestionCells> cells;
    /** The first is over the rows of every question. */
    private final List<Guard> guards = new ArrayList<>();
    /** For each question, the numbers of its guards. */
    private final int[][] guardsOf;

    private final Map<List<Integer>, List<ProportionalCells.Pair>> proportional;
    /** For each question, the pairs that it is in. */
    private final List<List<ProportionalCells.Pair>> pairsOf = new ArrayList<>();

    private long published;

    /**
     * Decides every cell.
     *
     * @param rules those to keep: all, except in a test of the tests
     */
    public DisclosureControl(
            SubjectPopulation population,
            List<QuestionValues> questions,
            QuestionRelations relations,
            ReleaseDifferences changes,
            DominanceRule safety,
            Set<PrivacyRule> rules) {
        this.population = population;
        this.questions = questions;
        this.relations = relations;
        this.changes = changes;
        this.rules = rules.stream().sorted().toArray(PrivacyRule[]::new);
        this.checksCombinations = rules.contains(PrivacyRule.COMBINATIONS);
        this.totals = new OwnerTotals(safety, population.ownerCount());
        this.cells = questions.stream()
                .map(question -> new QuestionCells(population, question.values()))
                .toList();
        this.proportional = relations.proportional().stream()
                .collect(Collectors.groupingBy(pair -> List.of(pair.level(), pair.group())));
        questions.forEach(question -> pairsOf.add(new ArrayList<>()));
        for (ProportionalCells.Pair pair : relations.proportional()) {
            pairsOf.get(pair.one()).add(pair);
            pairsOf.get(pair.other()).add(pair);
        }
        addGuards(safety.minOwners());
        this.guardsOf = questions.stream().map(this::guardsOf).toArray(int[][]::new);
        for (int level = 0; level < population.levels(); level++) {
            for (int group = 0; group < population.groups(level); group++) {
                new Group(level, group).decide();
            }
        }
    }

    /**
     * All the questions are guarded by their rows, as if they were one sum. A value that is not additive is also guarded as it
     * is. Among several sums each is also guarded alone, since a row that is zero in one may not be in another.
     */
    private void addGuards(int lanes) {
        CellItems rows = relations.rows();
        guards.add(
                new Guard(rows, EVERY_FORMULA, new LinearCombinationCheck(population, rows, CellItems.ANY_SUM, lanes)));
        Map<Integer, QuestionValues> formulas = new TreeMap<>();
        questions.forEach(question -> formulas.putIfAbsent(question.formula(), question));
        long sums = formulas.values().stream().filter(QuestionValues::additive).count();

        formulas.forEach((formula, first) -> {
            if (!first.additive()) {
                CellItems values = DistinctValues.items(population, questions, formula);
                guards.add(new Guard(
                        values, formula, new LinearCombinationCheck(population, values, CellItems.ANY_SUM, lanes)));
            } else if (sums > 1) {
                guards.add(
                        new Guard(rows, formula, new LinearCombinationCheck(population, rows, first.measure(), lanes)));
            }
        });
    }

    private int[] guardsOf(QuestionValues question) {
        return IntStream.range(0, guards.size())
                .filter(guard -> guards.get(guard).formula() == EVERY_FORMULA
                        || guards.get(guard).formula() == question.formula())
                .toArray();
    }

    public QuestionCells cells(int question) {
        return cells.get(question);
    }

    public long published() {
        return published;
    }

    public long withheld(PrivacyRule rule) {
        return cells.stream()
                .flatMap(question -> IntStream.range(0, population.levels()).mapToObj(question::withheld))
                .flatMap(level -> level.values().stream())
                .filter(rule::equals)
                .count();
    }

    private final class Group {
        private final int level;
        private final int number;
        private final int[] leaves;
        private final List<ProportionalCells.Pair> proportionalHere;
        /** For each guard. */
        private final CellLayout[] layouts = new CellLayout[guards.size()];

        private final IntList knownHere = new IntList();
        private final IntList publishedHere = new IntList();
        private final BitSet needed = new BitSet();

        Group(int level, int number) {
            this.level = level;
            this.number = number;
            this.leaves = population.leavesOf(level, number);
            this.proportionalHere = proportional.getOrDefault(List.of(level, number), List.of());
        }

        void decide() {
            for (int question = 0; question < cells.size(); question++) {
                needed.set(question, cells.get(question).isNeededBy(leaves));
            }
            for (List<Integer> set : relations.combined()) {
                if (lacksCommonLevel(set)) {
                    set.forEach(needed::set);
                }
            }
            if (needed.isEmpty()) {
                return;
            }
            for (int guard = 0; guard < layouts.length; guard++) {
                CellItems items = guards.get(guard).items();
                layouts[guard] =
                        guard > 0 && items == relations.rows() ? layouts[0] : items.layOut(leaves, questions.size());
            }
            for (int question : narrowestFirst()) {
                decide(question);
            }
        }

        private int[] narrowestFirst() {
            int[] sizes = new int[questions.size()];
            for (int question = 0; question < sizes.length; question++) {
                sizes[question] = needed.get(question) ? layouts[0].size(question) : -1;
            }
            return new GroupedIndex(sizes, SubjectPopulation.count(sizes)).members();
        }

        private boolean lacksCommonLevel(List<Integer> set) {
            return IntStream.of(leaves)
                    .anyMatch(leaf -> set.stream()
                                    .allMatch(question -> cells.get(question).isFilled(leaf))
                            && IntStream.range(0, level)
                                    .noneMatch(closer -> set.stream()
                                            .allMatch(question ->
                                                    cells.get(question).isAnswered(closer, leaf))));
        }

        private void decide(int question) {
            QuestionCells own = cells.get(question);
            boolean isTooLike = false;
            for (PrivacyRule rule : rules) {
                if (!keeps(rule, question)) {
                    own.withhold(level, number, isTooLike ? PrivacyRule.RELEASES : rule);
                    if (rule != PrivacyRule.RELEASES) {
                        return;
                    }
                    isTooLike = true;
                }
            }
            if (isTooLike) {
                own.carryOver(level, number, subject -> changes.given(question, level, subject));
            } else {
                own.publish(level, number);
                published++;
                publishedHere.add(question);
            }
            knownHere.add(question);
            if (checksCombinations) {
                for (int guard : guardsOf[question]) {
                    guards.get(guard).combinations().publish();
                }
            }
        }

        private boolean keeps(PrivacyRule rule, int question) {
            return switch (rule) {
                case CELL -> isSafe(question);
                case RELEASES -> !isTooLikeEarlier(question);
                case REMAINDERS -> leavesSafeRemainders(question);
                case COMBINATIONS -> isAdmitted(question);
                case RATIOS -> !isProportional(question) && !isCombinationForMost(question);
            };
        }

        private boolean isSafe(int question) {
            cells.get(question).add(totals, leaves, 1);
            return totals.judge() == OwnerTotals.Verdict.SAFE;
        }

        private boolean isTooLikeEarlier(int question) {
            QuestionCells own = cells.get(question);
            return changes.isDisclosive(
                    question, level, number, leaf -> !own.isFilled(leaf) || own.isPublishedBelow(level, leaf));
        }

        private boolean leavesSafeRemainders(int question) {
            return isSafeLessNested(question, knownHere)
                    && (publishedHere.size == knownHere.size || isSafeLessNested(question, publishedHere))
                    && cells.get(question).leavesSafeRemainders(level, number, totals);
        }

        private boolean isAdmitted(int question) {
            for (int guard : guardsOf[question]) {
                if (!guards.get(guard).combinations().admits(layouts[guard].patternsOf(question))) {
                    return false;
                }
            }
            return true;
        }

        private boolean isProportional(int question) {
            for (ProportionalCells.Pair pair : proportionalHere) {
                int other = pair.one() + pair.other() - question;
                if ((pair.one() == question || pair.other() == question) && isAsGoodAsPublished(other, leaves)) {
                    return true;
                }
            }
            return false;
        }

        /** Judges the cell, and then what is left of it without its closer cells, since that can be worked out. */
        private boolean isCombinationForMost(int question) {
            IntList ofSameRows = new IntList();
            for (int other = 0; other < questions.size(); other++) {
                if (other != question && layouts[0].isSame(other, question)) {
                    ofSameRows.add(other);
                }
            }
            if (ofSameRows.size == 0 && (level == 0 || pairsOf.get(question).isEmpty())) {
                return false;
            }
            int[] rest = IntStream.of(leaves)
                    .filter(leaf -> !cells.get(question).isPublishedBelow(level, leaf))
                    .toArray();
            return discloses(question, leaves, ofSameRows.toArray())
                    || (rest.length < leaves.length
                            && (discloses(question, rest, ofSameRows.toArray())
                                    || proportionalIn(rest, question)
                                            .anyMatch(other -> discloses(question, rest, other))));
        }

        /** The questions for whose ratio to one it was withheld in a closer group with some of these leaves, which are in order. */
        private IntStream proportionalIn(int[] someLeaves, int question) {
            return pairsOf.get(question).stream()
                    .filter(pair -> pair.level() < level
                            && cells.get(question).withheld(pair.level()).get(pair.group()) == PrivacyRule.RATIOS
                            && IntStream.of(population.leavesOf(pair.level(), pair.group()))
                                    .anyMatch(leaf -> Arrays.binarySearch(someLeaves, leaf) >= 0))
                    .mapToInt(pair -> pair.one() + pair.other() - question)
                    .distinct();
        }

        private boolean discloses(int question, int[] someLeaves, int... others) {
            List<double[]> known = IntStream.of(others)
                    .filter(other -> isAsGoodAsPublished(other, someLeaves))
                    .mapToObj(other -> questions.get(other).values())
                    .toList();
            return !known.isEmpty()
                    && MajorityRelations.areDisclosive(
                            population.subjectsByOwner(someLeaves),
                            questions.get(question).values(),
                            known,
                            totals);
        }

        /** So is a cell that no subject in some leaves needs, since the closer cells may add up to their part of it. */
        private boolean isAsGoodAsPublished(int question, int[] someLeaves) {
            return cells.get(question).isKnown(level, number)
                    || !cells.get(question).isNeededBy(someLeaves);
        }

        /** A nested question is narrower, so it has been decided. */
        private boolean isSafeLessNested(int question, IntList subtracted) {
            QuestionValues own = questions.get(question);
            CellLayout layout = layouts[0];
            layout.startRemainder(question);
            for (int i = 0; i < subtracted.size; i++) {
                int other = subtracted.items[i];
                if (layout.isNested(other, question)) {
                    layout.subtract(other);
                    if (!own.additive()
                            && questions.get(other).formula() == own.formula()
                            && !differHarmlessly(question, other)) {
                        return false;
                    }
                }
            }
            int[] rest = layout.remainder();
            if (rest.length == layout.size(question)) {
                return true;
            }
            for (int pattern : rest) {
                relations.rows().addPattern(totals, pattern, own.measure());
            }
            return totals.isSafeRemainder();
        }

        private boolean differHarmlessly(int question, int other) {
            cells.get(question).add(totals, leaves, 1);
            cells.get(other).add(totals, leaves, -1);
            return totals.isHarmlessDifference();
        }
    }
}
