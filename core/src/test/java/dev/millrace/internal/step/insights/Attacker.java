package dev.millrace.internal.step.insights;

import dev.millrace.internal.step.insights.World.Payment;
import dev.millrace.internal.step.insights.World.Shop;
import dev.millrace.internal.step.insights.World.Told;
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
        TELLING_CHANGE_OF_REMAINDER,
        TELLING_RATIO,
        TELLING_RELATION,
        WRONGLY_CARRIED,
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
        output.stream()
                .filter(told -> !told.carried())
                .forEach(told -> cells.computeIfAbsent(cellOf(told), this::rowsOf));
    }

    Set<Finding> findings() {
        Map<Finding, Boolean> found = Map.of(
                Finding.WRONG_FIGURE,
                output.stream().anyMatch(this::isWrong),
                Finding.UNSAFE_CELL,
                cells.keySet().stream().anyMatch(cell -> !isSafe(values(cell))),
                Finding.TELLING_RATIO,
                cells.keySet().stream().anyMatch(this::hasTellingRatio),
                Finding.TELLING_RELATION,
                cells.keySet().stream().anyMatch(this::hasTellingRelation),
                Finding.UNSAFE_REMAINDER,
                cells.keySet().stream().anyMatch(this::hasUnsafeRemainder),
                Finding.TELLING_COMBINATION,
                hasTellingCombination(),
                Finding.TELLING_RANK,
                output.stream().anyMatch(this::hasTellingRank));
        return found.keySet().stream().filter(found::get).collect(Collectors.toSet());
    }

    /** Subtracts each cell of each earlier release from the same cell of this one. */
    Set<Finding> findingsAfter(List<Attacker> releases) {
        Set<Finding> findings = new HashSet<>(findings());
        for (Attacker earlier : releases) {
            cells.keySet().stream().filter(earlier.cells::containsKey).forEach(cell -> {
                if (!isHarmless(difference(values(cell), earlier.values(cell), 1))) {
                    findings.add(Finding.TELLING_CHANGE);
                }
                if (!isHarmless(changeLessCloserCells(cell, earlier))) {
                    findings.add(Finding.TELLING_CHANGE_OF_REMAINDER);
                }
            });
        }
        if (output.stream()
                .anyMatch(told -> told.carried()
                        && releases.stream().noneMatch(earlier -> earlier.gave(told, cellOf(told), world)))) {
            findings.add(Finding.WRONGLY_CARRIED);
        }
        return findings;
    }

    /** How a cell changed, once the cells of one closer level that lie inside it, and that both releases have, are subtracted. */
    private Map<Integer, Double> changeLessCloserCells(Cell cell, Attacker earlier) {
        Map<Integer, Double> change = difference(values(cell), earlier.values(cell), 1);
        for (int level = 0; level < cell.level(); level++) {
            Map<Integer, Double> rest = change;
            for (Cell closer : cells.keySet()) {
                if (closer.level() == level
                        && closer.question() == cell.question()
                        && earlier.cells.containsKey(closer)
                        && cells.get(closer).stream().allMatch(cells.get(cell)::get)) {
                    rest = difference(rest, difference(values(closer), earlier.values(closer), 1), 1);
                }
            }
            if (!isHarmless(rest)) {
                return rest;
            }
        }
        return change;
    }

    /** Whether this release published a cell, with the figure that a shop is now told, and the shop's owner had a part in it. */
    private boolean gave(Told told, Cell cell, World now) {
        int owner = now.shops().get(told.shop()).owner();
        return cells.containsKey(cell) && values(cell).containsKey(owner) && hasFigure(told, cell, owner);
    }

    /** Tries every owner's ratio between a cell and each other question's for the same group. */
    private boolean hasTellingRatio(Cell cell) {
        Map<Integer, Double> one = values(cell);
        return cells.keySet().stream()
                .filter(other -> other.question() > cell.question()
                        && other.level() == cell.level()
                        && other.group().equals(cell.group()))
                .map(this::values)
                .anyMatch(other -> {
                    Set<Integer> owners = new HashSet<>();
                    Stream.of(one, other)
                            .forEach(values -> values.keySet().stream()
                                    .filter(owner -> !isZero(values.get(owner)))
                                    .forEach(owners::add));
                    return owners.stream()
                            .map(owner -> one.getOrDefault(owner, 0.0) / other.getOrDefault(owner, 0.0))
                            .filter(ratio -> ratio != 0 && Double.isFinite(ratio))
                            .map(ratio -> difference(one, other, ratio))
                            .anyMatch(rest -> 2
                                                    * owners.stream()
                                                            .filter(owner -> isZero(rest.get(owner)))
                                                            .count()
                                            > owners.size()
                                    && !isHarmless(rest));
                });
    }

    /** Subtracts from a cell each two other questions of the same rows whose totals can be worked out, with either sign. */
    private boolean hasTellingRelation(Cell cell) {
        Set<Integer> kinds = world.questions().get(cell.question()).kinds();
        List<Map<Integer, Double>> others = IntStream.range(0, world.questions().size())
                .filter(other -> other != cell.question()
                        && world.questions().get(other).kinds().equals(kinds))
                .mapToObj(other -> new Cell(other, cell.level(), cell.group()))
                .filter(this::isKnown)
                .map(this::values)
                .toList();
        for (int one = 0; one < others.size(); one++) {
            for (int other = 0; other < one; other++) {
                for (int signs = 0; signs < 4; signs++) {
                    Map<Integer, Double> rest = difference(
                            difference(values(cell), others.get(one), signs % 2 == 0 ? 1 : -1),
                            others.get(other),
                            signs < 2 ? 1 : -1);
                    if (2 * rest.values().stream().filter(Attacker::isZero).count() > rest.size()
                            && !isHarmless(rest)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Whether a cell is published, or is all that a published one leaves without the others inside it. */
    private boolean isKnown(Cell cell) {
        BitSet rows = rowsOf(cell);
        return cells.containsKey(cell)
                || cells.keySet().stream()
                        .filter(wider -> wider.question() == cell.question())
                        .anyMatch(wider -> rest(wider, other -> other.question() == cell.question())
                                .equals(rows));
    }

    private static Map<Integer, Double> difference(
            Map<Integer, Double> one, Map<Integer, Double> other, double multiple) {
        Map<Integer, Double> difference = new HashMap<>(one);
        other.forEach((owner, amount) -> difference.merge(owner, -multiple * amount, Double::sum));
        return difference;
    }

    private static boolean isHarmless(Map<Integer, Double> difference) {
        return difference.values().stream().allMatch(Attacker::isZero) || isSafe(difference);
    }

    private static boolean isZero(double amount) {
        return Math.abs(amount) < 1e-7;
    }

    private boolean isWrong(Told told) {
        return Math.abs(told.value() - world.value(told.shop(), told.question())) > 1e-9
                || !(told.carried()
                        || hasFigure(
                                told,
                                cellOf(told),
                                world.shops().get(told.shop()).owner()));
    }

    private boolean hasFigure(Told told, Cell cell, int owner) {
        double[] peers = shopsOf(cell)
                .filter(shop -> world.shops().get(shop).owner() != owner)
                .mapToDouble(shop -> world.value(shop, told.question()))
                .toArray();
        return told.peers() == peers.length
                && Math.abs(told.peerValue() - DoubleStream.of(peers).average().orElse(told.peerValue())) <= 1e-9;
    }

    private IntStream shopsOf(Cell cell) {
        return (cells.containsKey(cell) ? cells.get(cell) : rowsOf(cell))
                .stream().map(row -> world.payments().get(row).shop()).distinct();
    }

    /** The values in a cell, totalled for each owner. */
    private Map<Integer, Double> values(Cell cell) {
        Map<Integer, Double> totals = new HashMap<>();
        shopsOf(cell)
                .forEach(shop ->
                        totals.merge(world.shops().get(shop).owner(), world.value(shop, cell.question()), Double::sum));
        return totals;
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
        double size = Math.max(1, Math.max(Math.abs(told.value()), Math.abs(told.peerValue())));
        return Math.min(1, Math.abs(told.value() - told.peerValue()) / size) * Math.pow(0.8, told.level());
    }

    private boolean hasUnsafeRemainder(Cell cell) {
        BitSet ofOtherGroups = rest(cell, other -> other.question() == cell.question());
        Map<Integer, Double> values = new HashMap<>();
        ofOtherGroups.stream()
                .map(row -> world.payments().get(row).shop())
                .distinct()
                .forEach(shop ->
                        values.merge(world.shops().get(shop).owner(), world.value(shop, cell.question()), Double::sum));
        // Whatever their values, questions are subtracted by their rows. A row counts for one in a mean or a maximum.
        BitSet ofOtherRows = rest(
                cell, other -> other.level() == cell.level() && other.group().equals(cell.group()));
        Map<Integer, Double> amounts = new HashMap<>();
        boolean isAdditive = world.questions().get(cell.question()).form().isAdditive();
        ofOtherRows.stream()
                .forEach(row -> amounts.merge(
                        ownerOf(row),
                        isAdditive ? (double) world.payments().get(row).amount() : 1,
                        Double::sum));
        return (!values.isEmpty() && !isSafe(values)) || (!amounts.isEmpty() && !isSafe(amounts));
    }

    /** A cell's rows less those of some other cells that lie inside it; none if no such cell does. */
    private BitSet rest(Cell cell, Predicate<Cell> isKin) {
        BitSet whole = cells.get(cell);
        BitSet rest = (BitSet) whole.clone();
        cells.forEach((other, part) -> {
            if (isKin.test(other) && !part.equals(whole) && part.stream().allMatch(whole::get)) {
                rest.andNot(part);
            }
        });
        return rest.equals(whole) ? new BitSet() : rest;
    }

    /** A payment of nothing hides no one in a sum, but changes a mean. */
    private boolean counts(Payment payment) {
        return payment.amount() != 0
                || world.questions().stream()
                        .noneMatch(question ->
                                question.form().isAdditive() && question.kinds().contains(payment.kind()));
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
                    .filter(row -> counts(world.payments().get(row)))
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

    private static boolean isSafe(Map<Integer, Double> totals) {
        List<Double> sizes = totals.values().stream()
                .map(Math::abs)
                .filter(size -> !isZero(size))
                .sorted(Comparator.reverseOrder())
                .toList();
        return sizes.size() >= OWNERS
                && 4 * sizes.stream().skip(3).mapToDouble(size -> size).sum() >= sizes.get(0) - 1e-7;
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
                    world.questions().get(cell.question()).kinds().contains(payment.kind())
                            && cell.group()
                                    .equals(world.shops().get(payment.shop()).group(cell.level())));
        }
        return rows;
    }
}
