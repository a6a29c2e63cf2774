package dev.millrace.insights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.insights.Attacker.Finding;
import dev.millrace.insights.World.Told;
import dev.millrace.kernels.privacy.Cells;
import dev.millrace.kernels.privacy.Changes;
import dev.millrace.kernels.privacy.Disclosure;
import dev.millrace.kernels.privacy.Items;
import dev.millrace.kernels.privacy.Population;
import dev.millrace.kernels.privacy.Rule;
import dev.millrace.kernels.privacy.Safety;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets the attacker on the privacy kernel in many worlds: whole, and with each rule left out. */
class PrivacyRulesTest {
    private static final int WORLDS = 150;

    @Test
    void theAttackerFindsNothingAndMostValuesAreAnswered() {
        long values = 0;
        long answers = 0;
        for (int seed = 0; seed < WORLDS; seed++) {
            assertThat(attack(seed, EnumSet.allOf(Rule.class), false))
                    .as("world %d", seed)
                    .isEmpty();
            World world = World.random(new Random(seed));
            values += Stream.of(values(world))
                    .flatMapToDouble(DoubleStream::of)
                    .filter(Double::isFinite)
                    .count();
            answers += release(world, null, List.of(), EnumSet.allOf(Rule.class), false)
                    .size();
        }
        assertThat(answers).isGreaterThan(values / 2);
    }

    @ParameterizedTest
    @CsvSource({
        "CELL,UNSAFE_CELL",
        "REMAINDERS,UNSAFE_REMAINDER",
        "COMBINATIONS,TELLING_COMBINATION",
        "RELEASES,TELLING_CHANGE"
    })
    void theAttackerCatchesEachRuleThatIsLeftOut(Rule rule, Finding finding) {
        assertThat(IntStream.range(0, WORLDS)
                        .anyMatch(seed -> attack(seed, EnumSet.complementOf(EnumSet.of(rule)), false)
                                .contains(finding)))
                .isTrue();
    }

    @Test
    void theAttackerCatchesRanksThatCountWhatIsWithheld() {
        assertThat(IntStream.range(0, WORLDS)
                        .anyMatch(seed ->
                                attack(seed, EnumSet.allOf(Rule.class), true).contains(Finding.TELLING_RANK)))
                .isTrue();
    }

    private static Set<Finding> attack(int seed, Set<Rule> rules, boolean ranksWithheld) {
        Random random = new Random(seed);
        World first = World.random(random);
        World second = first.later(random);
        List<Told> before = release(first, null, List.of(), rules, ranksWithheld);
        Attacker earlier = new Attacker(first, before);
        Set<Finding> findings = new HashSet<>(earlier.findings());
        findings.addAll(
                new Attacker(second, release(second, first, before, rules, ranksWithheld)).findingsAfter(earlier));
        return findings;
    }

    private static List<Told> release(
            World world, World earlier, List<Told> sent, Set<Rule> rules, boolean ranksWithheld) {
        Population population = population(world);
        double[][] values = values(world);
        Changes changes = new Changes(population, Safety.DEFAULT, values.length);
        for (int question = 0; earlier != null && question < values.length; question++) {
            double[] released = new double[earlier.shops().size()];
            Arrays.fill(released, Double.NaN);
            for (Told told : sent) {
                released[told.shop()] = told.question() == question ? told.value() : released[told.shop()];
            }
            changes.compare(question, values[question], population(earlier), released);
        }
        Disclosure disclosure =
                new Disclosure(population, values, items(world, population), true, changes, Safety.DEFAULT, rules);
        List<Told> output = new ArrayList<>();
        for (World.Shop shop : world.shops()) {
            List<Told> own = IntStream.range(0, values.length)
                    .filter(question -> !Double.isNaN(values[question][shop.id()]))
                    .mapToObj(question ->
                            compare(population, values[question], disclosure.cells(question), shop.id(), question))
                    .filter(told -> ranksWithheld || told.peers() >= 0)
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
                            own.indexOf(told) + 1L)));
        }
        return output;
    }

    /** With no published cell, it has -1 peers. */
    private static Told compare(Population population, double[] values, Cells cells, int shop, int question) {
        for (int level = 0; level < population.levels(); level++) {
            int at = level;
            int group = population.group(level, shop);
            if (group >= 0 && cells.counts(level)[group] > 0) {
                double[] own = IntStream.range(0, values.length)
                        .filter(other -> population.owner(other) == population.owner(shop)
                                && population.group(at, other) == group)
                        .mapToDouble(other -> values[other])
                        .filter(Double::isFinite)
                        .toArray();
                int peers = cells.counts(level)[group] - own.length;
                return new Told(
                        shop,
                        question,
                        level,
                        values[shop],
                        peers == 0
                                ? 0
                                : (cells.totals(level)[group]
                                                - DoubleStream.of(own).sum())
                                        / peers,
                        peers,
                        0);
            }
        }
        return new Told(shop, question, 0, values[shop], 0, -1, 0);
    }

    private static double[][] values(World world) {
        return IntStream.range(0, world.questions().size())
                .mapToObj(question -> world.shops().stream()
                        .mapToDouble(shop -> world.value(shop.id(), question))
                        .toArray())
                .toArray(double[][]::new);
    }

    private static Population population(World world) {
        return new Population(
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

    private static Items items(World world, Population population) {
        List<BitSet> kinds = new ArrayList<>();
        Map<List<Integer>, Double> amounts = new LinkedHashMap<>();
        for (World.Payment payment : world.payments()) {
            BitSet matched = new BitSet();
            IntStream.range(0, world.questions().size())
                    .forEach(question -> matched.set(
                            question, world.questions().get(question).contains(payment.kind())));
            if (!matched.isEmpty()) {
                kinds.addAll(kinds.contains(matched) ? List.of() : List.of(matched));
                amounts.merge(List.of(payment.shop(), kinds.indexOf(matched)), (double) payment.amount(), Double::sum);
            }
        }
        return new Items(
                population,
                amounts.keySet().stream().mapToInt(item -> item.get(0)).toArray(),
                amounts.keySet().stream().mapToInt(item -> item.get(1)).toArray(),
                amounts.values().stream().mapToDouble(Double::doubleValue).toArray(),
                kinds);
    }
}
