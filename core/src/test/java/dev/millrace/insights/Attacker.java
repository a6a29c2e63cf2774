package dev.millrace.insights;

import dev.millrace.insights.World.Payment;
import dev.millrace.insights.World.Shop;
import dev.millrace.insights.World.Told;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Judges an output from the raw rows alone, by brute force. It shares no code with the privacy kernel. */
final class Attacker {
    private static final int OWNERS = 7;
    private static final long PRIME = 1_000_000_007;

    enum Finding {
        WRONG_FIGURE,
        UNSAFE_CELL,
        UNSAFE_REMAINDER,
        TELLING_COMBINATION,
        TELLING_CHANGE,
        TELLING_RANK
    }

    private record Cell(int question, int level, List<Integer> group) {}

    private final World world;
    private final List<Told> output;

    /** The rows of each published cell, by their number. */
    private final Map<Cell, BitSet> cells = new HashMap<>();

    Attacker(World world, List<Told> output) {
        this.world = world;
        this.output = output;
        output.forEach(told -> cells.computeIfAbsent(cellOf(told), this::rowsOf));
    }

    Set<Finding> findings() {
        Map<Finding, Boolean> found = Map.of(
                Finding.WRONG_FIGURE, output.stream().anyMatch(this::isWrong),
                Finding.UNSAFE_CELL, cells.values().stream().anyMatch(rows -> !isSafe(totals(rows))),
                Finding.UNSAFE_REMAINDER, cells.keySet().stream().anyMatch(this::hasUnsafeRemainder),
                Finding.TELLING_COMBINATION, hasTellingCombination(),
                Finding.TELLING_RANK, output.stream().anyMatch(this::hasTellingRank));
        return found.keySet().stream().filter(found::get).collect(Collectors.toSet());
    }

    /** Subtracts each cell of an earlier release from the same cell of this one. */
    Set<Finding> findingsAfter(Attacker earlier) {
        Set<Finding> findings = new HashSet<>(findings());
        cells.forEach((cell, rows) -> {
            if (earlier.cells.containsKey(cell)) {
                Map<Integer, Long> change = totals(rows);
                earlier.totals(earlier.cells.get(cell))
                        .forEach((owner, amount) -> change.merge(owner, -amount, Long::sum));
                if (change.values().stream().anyMatch(amount -> amount != 0) && !isSafe(change)) {
                    findings.add(Finding.TELLING_CHANGE);
                }
            }
        });
        return findings;
    }

    private boolean isWrong(Told told) {
        int owner = world.shops().get(told.shop()).owner();
        double[] peers = cells.get(cellOf(told)).stream()
                .map(row -> world.payments().get(row).shop())
                .distinct()
                .filter(shop -> world.shops().get(shop).owner() != owner)
                .mapToDouble(shop -> world.value(shop, told.question()))
                .toArray();
        return told.value() != world.value(told.shop(), told.question())
                || told.peers() != peers.length
                || Math.abs(told.peerValue() - DoubleStream.of(peers).average().orElse(told.peerValue())) > 1e-9;
    }

    /** A rank must follow from the subject's own rows of the output. */
    private boolean hasTellingRank(Told told) {
        return told.rank()
                != 1
                        + output.stream()
                                .filter(other -> other.shop() == told.shop())
                                .filter(other -> Math.abs(score(other) - score(told)) < 1e-12
                                        ? other.question() < told.question()
                                        : score(other) > score(told))
                                .count();
    }

    static double score(Told told) {
        double size = Math.max(Math.abs(told.value()), Math.abs(told.peerValue()));
        return size == 0 ? 0 : Math.abs(told.value() - told.peerValue()) / size * Math.pow(0.8, told.level());
    }

    private boolean hasUnsafeRemainder(Cell cell) {
        return Stream.<Predicate<Cell>>of(
                        other -> other.question() == cell.question(),
                        other -> other.level() == cell.level() && other.group().equals(cell.group()))
                .anyMatch(isKin -> {
                    BitSet whole = cells.get(cell);
                    BitSet rest = (BitSet) whole.clone();
                    cells.forEach((other, part) -> {
                        if (isKin.test(other)
                                && !part.equals(whole)
                                && part.stream().allMatch(whole::get)) {
                            rest.andNot(part);
                        }
                    });
                    return !rest.isEmpty() && !rest.equals(whole) && !isSafe(totals(rest));
                });
    }

    /**
     * A combination involves only some owners if the cells' rank falls without those owners' rows. So look for the owners
     * of each single combination that elimination leaves, after removing owners in many random orders.
     */
    private boolean hasTellingCombination() {
        List<BitSet> all = List.copyOf(cells.values());
        Random random = new Random(0);
        List<Integer> owners = new ArrayList<>(
                world.shops().stream().map(Shop::owner).distinct().toList());
        for (int attempt = 0; attempt < 30 && !all.isEmpty(); attempt++) {
            Collections.shuffle(owners, random);
            List<Integer> rows = IntStream.range(0, world.payments().size())
                    .filter(row -> world.payments().get(row).amount() != 0)
                    .boxed()
                    .sorted(Comparator.comparingInt(row -> owners.indexOf(ownerOf(row))))
                    .toList();
            for (long[] combination : reduced(all, rows)) {
                long involved = IntStream.range(0, rows.size())
                        .filter(i -> combination[i] != 0)
                        .map(i -> ownerOf(rows.get(i)))
                        .distinct()
                        .count();
                if (involved > 0 && involved < OWNERS) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The reduced echelon form, modulo a prime, in which each combination leaves out as many early rows as it can. */
    private static long[][] reduced(List<BitSet> cells, List<Integer> rows) {
        long[][] matrix = cells.stream()
                .map(cell ->
                        rows.stream().mapToLong(row -> cell.get(row) ? 1 : 0).toArray())
                .toArray(long[][]::new);
        for (long[] pivot : matrix) {
            int column = IntStream.range(0, pivot.length)
                    .filter(i -> pivot[i] != 0)
                    .findFirst()
                    .orElse(-1);
            for (long[] other : matrix) {
                long factor = column < 0 || other == pivot ? 0 : other[column];
                for (int i = 0; factor != 0 && i < other.length; i++) {
                    other[i] = Math.floorMod(other[i] * pivot[column] - pivot[i] * factor, PRIME);
                }
            }
        }
        return matrix;
    }

    private static boolean isSafe(Map<Integer, Long> totals) {
        List<Long> sizes = totals.values().stream()
                .map(Math::abs)
                .filter(size -> size > 0)
                .sorted(Comparator.reverseOrder())
                .toList();
        return sizes.size() >= OWNERS
                && 4 * sizes.stream().skip(3).mapToLong(Long::longValue).sum() >= sizes.get(0);
    }

    private Map<Integer, Long> totals(BitSet rows) {
        Map<Integer, Long> totals = new HashMap<>();
        rows.stream()
                .forEach(row ->
                        totals.merge(ownerOf(row), world.payments().get(row).amount(), Long::sum));
        return totals;
    }

    private int ownerOf(int row) {
        return world.shops().get(world.payments().get(row).shop()).owner();
    }

    private Cell cellOf(Told told) {
        return new Cell(
                told.question(), told.level(), world.shops().get(told.shop()).group(told.level()));
    }

    private BitSet rowsOf(Cell cell) {
        BitSet rows = new BitSet();
        for (int row = 0; row < world.payments().size(); row++) {
            Payment payment = world.payments().get(row);
            rows.set(
                    row,
                    world.questions().get(cell.question()).contains(payment.kind())
                            && cell.group()
                                    .equals(world.shops().get(payment.shop()).group(cell.level())));
        }
        return rows;
    }
}
