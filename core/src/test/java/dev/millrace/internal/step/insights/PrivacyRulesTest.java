package dev.millrace.internal.step.insights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.step.insights.Attacker.Finding;
import dev.millrace.internal.step.insights.World.Told;
import dev.millrace.kernels.privacy.CellItems;
import dev.millrace.kernels.privacy.DisclosureControl;
import dev.millrace.kernels.privacy.DominanceRule;
import dev.millrace.kernels.privacy.PeerFigure;
import dev.millrace.kernels.privacy.PrivacyRule;
import dev.millrace.kernels.privacy.ProportionalCells;
import dev.millrace.kernels.privacy.QuestionCells;
import dev.millrace.kernels.privacy.QuestionRelations;
import dev.millrace.kernels.privacy.QuestionValues;
import dev.millrace.kernels.privacy.ReleaseDifferences;
import dev.millrace.kernels.privacy.SubjectPopulation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sets the attacker on the privacy kernel in many worlds: whole, and with each rule left out. */
class PrivacyRulesTest {
    private static final int WORLDS = 150;

    /** What a release leaves out, besides any of the kernel's rules. */
    private enum Flaw {
        NONE,
        RANKS_COUNT_WHAT_IS_WITHHELD,
        EACH_VALUE_IS_JUDGED_ALONE
    }

    /** What the ledger would keep. */
    private record Release(List<Told> output, List<ReleaseDifferences.Released> questions) {}

    @Test
    void theAttackerFindsNothingAndMostValuesAreAnswered() {
        long values = 0;
        long answers = 0;
        for (int seed = 0; seed < WORLDS; seed++) {
            assertThat(attack(seed, EnumSet.allOf(PrivacyRule.class), Flaw.NONE))
                    .as("world %d", seed)
                    .isEmpty();
            World world = World.random(new Random(seed));
            values += Stream.of(values(world))
                    .flatMapToDouble(DoubleStream::of)
                    .filter(Double::isFinite)
                    .count();
            answers += release(world, List.of(), EnumSet.allOf(PrivacyRule.class), Flaw.NONE)
                    .output()
                    .size();
        }
        assertThat(answers).isGreaterThan(values / 2);
    }

    /** In these, crossing levels cover a changed cell, and a question that is carried over hides a dominant owner. */
    @ParameterizedTest
    @ValueSource(ints = {81, 1278})
    void theAttackerFindsNothingInRareWorlds(int seed) {
        assertThat(attack(seed, EnumSet.allOf(PrivacyRule.class), Flaw.NONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "CELL,UNSAFE_CELL",
        "REMAINDERS,UNSAFE_REMAINDER",
        "COMBINATIONS,TELLING_COMBINATION",
        "RELEASES,TELLING_CHANGE",
        "RELEASES,TELLING_CHANGE_OF_REMAINDER",
        "RATIOS,TELLING_RATIO"
    })
    void theAttackerCatchesEachRuleThatIsLeftOut(PrivacyRule rule, Finding finding) {
        assertThat(isCaught(EnumSet.complementOf(EnumSet.of(rule)), Flaw.NONE, finding))
                .isTrue();
    }

    @Test
    void theAttackerCatchesRanksThatCountWhatIsWithheld() {
        assertThat(isCaught(EnumSet.allOf(PrivacyRule.class), Flaw.RANKS_COUNT_WHAT_IS_WITHHELD, Finding.TELLING_RANK))
                .isTrue();
    }

    @Test
    void theAttackerCatchesValuesOfOneColumnThatAreJudgedApart() {
        assertThat(isCaught(
                        EnumSet.allOf(PrivacyRule.class), Flaw.EACH_VALUE_IS_JUDGED_ALONE, Finding.UNSAFE_REMAINDER))
                .isTrue();
    }

    @Test
    void theAttackerFindsARelationOfThreeValuesOnlyWithoutItsRule() {
        int caught = 0;
        for (int seed = 0; seed < 60; seed++) {
            World world = World.ofTwoPayments(new Random(seed));
            assertThat(new Attacker(world, told(world, EnumSet.allOf(PrivacyRule.class))).findings())
                    .as("world %d", seed)
                    .isEmpty();
            Set<Finding> without =
                    new Attacker(world, told(world, EnumSet.complementOf(EnumSet.of(PrivacyRule.RATIOS)))).findings();
            caught += without.contains(Finding.TELLING_RELATION) ? 1 : 0;
        }
        assertThat(caught).isGreaterThan(20);
    }

    /** The first {@code odd} shops paid three times, and the rest as often as {@code usual}. */
    @ParameterizedTest
    @CsvSource({"7,2,1,2", "7,2,3,2", "12,2,0,3", "40,2,6,2", "40,2,15,3", "1000,2,1,2", "40,1,15,3", "40,3,0,3"})
    void aRelationWithholdsOneValueOnlyIfItLeavesAnUnsafeSet(int count, int usual, int odd, int published) {
        Random random = new Random(count);
        List<World.Payment> payments = new ArrayList<>();
        List<World.Shop> shops = IntStream.range(0, count)
                .mapToObj(id -> new World.Shop(id, id, 0, 0))
                .toList();
        shops.forEach(shop -> random.ints(shop.id() < odd ? 3 : usual, 5000, 20_000)
                .forEach(amount -> payments.add(new World.Payment(shop.id(), 0, amount))));
        List<World.Question> questions = Stream.of(World.Form.SUM, World.Form.GREATEST, World.Form.LEAST)
                .map(form -> new World.Question(Set.of(0), form))
                .toList();

        assertThat(told(new World(shops, payments, questions), EnumSet.allOf(PrivacyRule.class)))
                .hasSize(published * count);
    }

    /**
     * In town 0 only shop 0 paid twice, so its maximum is withheld. In town 1 every shop did, and the maximum over both towns would
     * give that of town 0. The sum also counts a kind of payment that only town 1 has, so the two questions differ in their rows.
     */
    @Test
    void aRatioIsAlsoJudgedInACellLessItsCloserCells() {
        Random random = new Random(0);
        List<World.Shop> shops = IntStream.range(0, 40)
                .mapToObj(id -> new World.Shop(id, id, id / 20, 0))
                .toList();
        List<World.Payment> payments = new ArrayList<>();
        for (World.Shop shop : shops) {
            payments.add(new World.Payment(shop.id(), 0, random.nextInt(500, 2000)));
            if (shop.id() == 0 || shop.town() == 1) {
                payments.add(new World.Payment(shop.id(), shop.town(), random.nextInt(500, 2000)));
            }
        }
        World world = new World(
                shops,
                payments,
                List.of(
                        new World.Question(Set.of(0, 1), World.Form.SUM),
                        new World.Question(Set.of(0), World.Form.GREATEST)));

        assertThat(told(world, EnumSet.allOf(PrivacyRule.class)))
                .filteredOn(told -> told.question() == 1)
                .extracting(Told::shop)
                .containsExactlyElementsOf(IntStream.range(20, 40).boxed().toList());
    }

    private static List<Told> told(World world, Set<PrivacyRule> rules) {
        return release(world, List.of(), rules, Flaw.NONE).output();
    }

    /** Few and many owners take different paths through the search, and the odd ones out may lie anywhere. */
    @ParameterizedTest
    @ValueSource(ints = {9, 40, 5000})
    void aBareMajorityWithOneRatioIsFound(int owners) {
        SubjectPopulation population =
                new SubjectPopulation(IntStream.range(0, owners).toArray(), new int[][] {new int[owners]});
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, owners).boxed().toList());
            Collections.shuffle(order, random);
            double[] one = random.doubles(owners, 100, 200).toArray();
            for (int odd : new int[] {(owners - 1) / 2, (owners + 1) / 2}) {
                // The odd ones out differ by a little, but for one that is far off.
                double[] other = DoubleStream.of(one).map(value -> value * 1.2).toArray();
                order.subList(0, odd).forEach(owner -> other[owner] += random.nextDouble(1e-4, 1e-3));
                other[order.get(0)] += 50;

                assertThat(ProportionalCells.find(
                                population, bySubject(one, other), 0, 0, population.groups(0), DominanceRule.DEFAULT))
                        .hasSize(2 * odd < owners ? 1 : 0);
            }
        }
    }

    private static double[][] bySubject(double[]... questions) {
        return IntStream.range(0, questions[0].length)
                .mapToObj(subject -> Stream.of(questions)
                        .mapToDouble(values -> values[subject])
                        .toArray())
                .toArray(double[][]::new);
    }

    private static boolean isCaught(Set<PrivacyRule> rules, Flaw flaw, Finding finding) {
        return IntStream.range(0, WORLDS)
                .anyMatch(seed -> attack(seed, rules, flaw).contains(finding));
    }

    private static Set<Finding> attack(int seed, Set<PrivacyRule> rules, Flaw flaw) {
        Random random = new Random(seed);
        World world = World.random(random);
        List<Release> ledger = new ArrayList<>();
        List<Attacker> attackers = new ArrayList<>();
        Set<Finding> findings = new HashSet<>();
        for (int month = 0; month < 3; month++, world = world.later(random)) {
            ledger.add(release(world, ledger, rules, flaw));
            Attacker attacker = new Attacker(world, ledger.get(month).output());
            findings.addAll(attacker.findingsAfter(attackers));
            attackers.add(attacker);
        }
        return findings;
    }

    private static Release release(World world, List<Release> ledger, Set<PrivacyRule> rules, Flaw flaw) {
        SubjectPopulation population = population(world);
        double[][] values = values(world);
        ReleaseDifferences changes = new ReleaseDifferences(population, DominanceRule.DEFAULT, values.length);
        List<QuestionValues> questions = new ArrayList<>();
        for (int question = 0; question < values.length; question++) {
            for (Release earlier : ledger) {
                changes.compare(question, values[question], earlier.questions().get(question));
            }
            World.Form form = world.questions().get(question).form();
            int formula = List.of(World.Form.values()).indexOf(form);
            questions.add(new QuestionValues(
                    values[question], formula, form.isAdditive() ? 1 + formula : CellItems.ROWS, form.isAdditive()));
        }
        List<ProportionalCells.Pair> proportional = IntStream.range(0, population.levels())
                .mapToObj(level -> ProportionalCells.find(
                        population, bySubject(values), level, 0, population.groups(level), DominanceRule.DEFAULT))
                .flatMap(List::stream)
                .toList();
        QuestionRelations relations = new QuestionRelations(
                items(world, population, flaw == Flaw.EACH_VALUE_IS_JUDGED_ALONE), proportional, List.of());
        DisclosureControl disclosure =
                new DisclosureControl(population, questions, relations, changes, DominanceRule.DEFAULT, rules);
        List<Told> output = new ArrayList<>();
        for (World.Shop shop : world.shops()) {
            List<Told> own = IntStream.range(0, values.length)
                    .filter(question -> !Double.isNaN(values[question][shop.id()]))
                    .mapToObj(question ->
                            compare(population, values[question], disclosure.cells(question), shop.id(), question))
                    .filter(told -> flaw == Flaw.RANKS_COUNT_WHAT_IS_WITHHELD || told.peers() >= 0)
                    .sorted(Comparator.comparingDouble(told -> -Math.rint(1e12 * Attacker.score(told))))
                    .toList();
            own.stream()
                    .filter(told -> told.peers() >= 0)
                    .forEach(told -> output.add(new Told(
                            told.shop(),
                            told.question(),
                            told.level(),
                            told.value(),
                            told.peerValue(),
                            told.peers(),
                            own.indexOf(told) + 1L,
                            told.carried())));
        }
        return new Release(
                output,
                IntStream.range(0, values.length)
                        .mapToObj(question -> released(population, values[question], disclosure.cells(question)))
                        .toList());
    }

    private static ReleaseDifferences.Released released(
            SubjectPopulation population, double[] values, QuestionCells cells) {
        long[] levels = new long[values.length];
        for (int level = 0; level < population.levels(); level++) {
            int[] counts = cells.counts(level);
            for (int shop = 0; shop < values.length; shop++) {
                int group = population.group(level, shop);
                levels[shop] |= group >= 0 && counts[group] > 0 && !Double.isNaN(values[shop]) ? 1L << level : 0;
            }
        }
        return new ReleaseDifferences.Released(
                population,
                IntStream.range(0, values.length)
                        .mapToDouble(shop -> levels[shop] == 0 ? Double.NaN : values[shop])
                        .toArray(),
                levels,
                false);
    }

    /** With no published cell, it has -1 peers. */
    private static Told compare(
            SubjectPopulation population, double[] values, QuestionCells cells, int shop, int question) {
        for (int level = 0; level < population.levels(); level++) {
            int at = level;
            int group = population.group(level, shop);
            PeerFigure carried = cells.carried(level).get(shop);
            if (carried != null) {
                return new Told(shop, question, level, values[shop], carried.mean(), carried.peers(), 0, true);
            }
            if (group >= 0 && cells.counts(level)[group] > 0) {
                double[] own = IntStream.range(0, values.length)
                        .filter(other -> population.owner(other) == population.owner(shop)
                                && population.group(at, other) == group)
                        .mapToDouble(other -> values[other])
                        .filter(Double::isFinite)
                        .toArray();
                int peers = cells.counts(level)[group] - own.length;
                double mean = peers == 0
                        ? 0
                        : (cells.totals(level)[group] - DoubleStream.of(own).sum()) / peers;
                return new Told(shop, question, level, values[shop], mean, peers, 0, false);
            }
        }
        return new Told(shop, question, 0, values[shop], 0, -1, 0, false);
    }

    private static double[][] values(World world) {
        return IntStream.range(0, world.questions().size())
                .mapToObj(question -> world.shops().stream()
                        .mapToDouble(shop -> world.value(shop.id(), question))
                        .toArray())
                .toArray(double[][]::new);
    }

    private static SubjectPopulation population(World world) {
        return new SubjectPopulation(
                world.shops().stream().mapToInt(World.Shop::owner).toArray(),
                IntStream.range(0, World.LEVELS.size())
                        .mapToObj(level -> world.shops().stream()
                                .map(shop -> shop.group(level))
                                .mapToInt(group -> group == null
                                        ? -1
                                        : group.stream().reduce(0, (number, digit) -> 4 * number + digit))
                                .toArray())
                        .toArray(int[][]::new));
    }

    /** @param byForm whether a row is an item of its own for each form of value, so that those seem to share no rows */
    private static CellItems items(World world, SubjectPopulation population, boolean byForm) {
        List<BitSet> kinds = new ArrayList<>();
        Map<List<Integer>, LongSummaryStatistics> amounts = new LinkedHashMap<>();
        for (World.Payment payment : world.payments()) {
            Map<Object, BitSet> matches = new LinkedHashMap<>();
            for (int number = 0; number < world.questions().size(); number++) {
                World.Question question = world.questions().get(number);
                if (question.kinds().contains(payment.kind())) {
                    matches.computeIfAbsent(byForm ? question.form() : "all", form -> new BitSet())
                            .set(number);
                }
            }
            for (BitSet matched : matches.values()) {
                kinds.addAll(kinds.contains(matched) ? List.of() : List.of(matched));
                amounts.computeIfAbsent(
                                List.of(payment.shop(), kinds.indexOf(matched)), item -> new LongSummaryStatistics())
                        .accept(payment.amount());
            }
        }
        Function<World.Form, double[]> sums = form -> amounts.entrySet().stream()
                .mapToDouble(item -> kinds.get(item.getKey().get(1)).stream()
                                .anyMatch(question ->
                                        world.questions().get(question).form() == form)
                        ? (double) item.getValue().getSum() / (form == World.Form.SUM ? 1 : 12)
                        : Double.NaN)
                .toArray();
        return new CellItems(
                population,
                amounts.keySet().stream().mapToInt(item -> item.get(0)).toArray(),
                amounts.keySet().stream().mapToInt(item -> item.get(1)).toArray(),
                new double[][] {
                    amounts.values().stream()
                            .mapToDouble(rows -> (double) rows.getCount())
                            .toArray(),
                    sums.apply(World.Form.SUM),
                    sums.apply(World.Form.MONTHLY)
                },
                kinds);
    }
}
