package dev.millrace.kernels.privacy;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether a question is one linear combination of a few others for over half of the owners that have any of their values,
 * while what the rest differ by is not safe. A sum is the minimum plus the maximum for every shop that paid twice.
 *
 * <p>The coefficients are solved from as many owners as there are terms, drawn again and again from a fixed seed, and are then
 * tried on the rest.
 */
final class MajorityRelations {
    private static final int MAX_TERMS = 4;

    /** Beside more questions than this, only combinations of two are tried, as there are too many longer ones. */
    private static final int MAX_QUESTIONS_FOR_ALL_TERMS = 7;

    /** Each term doubles the draws, since it halves the chance that all the drawn owners are of a bare majority. */
    private static final int DRAWS = 16;

    private static final double TOLERANCE = 1e-9;

    /** An owner that is this close to a combination of those drawn would make the coefficients inexact. */
    private static final double MIN_PIVOT = 1e-6;

    private final OwnerTotals totals;
    private final SplittableRandom random = new SplittableRandom(0);

    /** For each owner, its terms and then the question's amount, each as a share of that question's largest. */
    private final double[][] rows;

    private final int terms;
    private final double unit;

    /** The drawn rows in reduced echelon form, with the place of each one's pivot and its place in {@code rows}. */
    private final double[][] basis;

    private final int[] pivots;
    private final int[] drawn;

    private MajorityRelations(double[][] amounts, OwnerTotals totals) {
        this.totals = totals;
        this.terms = amounts.length - 1;
        double[] units = Arrays.stream(amounts)
                .mapToDouble(all -> Arrays.stream(all).map(Math::abs).reduce(Double.MIN_NORMAL, Math::max))
                .toArray();
        this.unit = units[terms];
        this.rows = IntStream.range(0, amounts[0].length)
                .mapToObj(owner -> shares(amounts, units, owner))
                .filter(row -> largest(row, row.length) > 0)
                .toArray(double[][]::new);
        this.basis = new double[terms][terms + 1];
        this.pivots = new int[terms];
        this.drawn = new int[terms];
    }

    /**
     * Whether a question would disclose a few owners beside some of the others. A question is each subject's value or NaN.
     *
     * @param owners the subjects of each. The list is shuffled
     */
    static boolean areDisclosive(List<int[]> owners, double[] question, List<double[]> others, OwnerTotals totals) {
        Collections.shuffle(owners, new Random(owners.size()));
        return anyDiscloses(
                new double[][] {amounts(question, owners)},
                others.stream().map(other -> amounts(other, owners)).toList(),
                others.size() <= MAX_QUESTIONS_FOR_ALL_TERMS ? MAX_TERMS : 2,
                totals);
    }

    /** Tries each way to put up to {@code room} of the others before those that are chosen. */
    private static boolean anyDiscloses(double[][] chosen, List<double[]> others, int room, OwnerTotals totals) {
        for (int i = 0; room > 0 && i < others.size(); i++) {
            double[][] more = new double[chosen.length + 1][];
            more[0] = others.get(i);
            System.arraycopy(chosen, 0, more, 1, chosen.length);
            if (new MajorityRelations(more, totals).search()
                    || anyDiscloses(more, others.subList(0, i), room - 1, totals)) {
                return true;
            }
        }
        return false;
    }

    private static double[] amounts(double[] values, List<int[]> owners) {
        double[] amounts = new double[owners.size()];
        for (int owner = 0; owner < amounts.length; owner++) {
            for (int subject : owners.get(owner)) {
                amounts[owner] += Double.isNaN(values[subject]) ? 0 : values[subject];
            }
            amounts[owner] = DominanceRule.isZero(amounts[owner], 0) ? 0 : amounts[owner];
        }
        return amounts;
    }

    private static double[] shares(double[][] amounts, double[] units, int owner) {
        double[] row = new double[units.length];
        Arrays.setAll(row, question -> amounts[question][owner] / units[question]);
        return row;
    }

    /** A relation with a term that is zero, or that is a combination of the other terms, is left to the search without it. */
    private boolean search() {
        for (int draw = 0; draw < DRAWS << terms; draw++) {
            double[] coefficients = solve(rows);
            if (coefficients == null) {
                return false;
            }
            if (isMajority(coefficients)
                    && Arrays.stream(coefficients).allMatch(coefficient -> Math.abs(coefficient) > TOLERANCE)
                    && leavesUnsafeSet(coefficients)
                    && isConfirmed(coefficients)) {
                return true;
            }
        }
        return false;
    }

    /** The coefficients that fit a draw of independent rows, or null if there are too few. */
    private double @Nullable [] solve(double[][] from) {
        for (int rank = 0; rank < terms; rank++) {
            if (!drawIndependent(from, rank)) {
                return null;
            }
        }
        double[] coefficients = new double[terms];
        for (int rank = 0; rank < terms; rank++) {
            coefficients[pivots[rank]] = basis[rank][terms];
        }
        return coefficients;
    }

    /** Adds to the basis the first row from a random place on that is no combination of those in it. */
    private boolean drawIndependent(double[][] from, int rank) {
        double[] row = basis[rank];
        for (int i = 0, start = random.nextInt(Math.max(1, from.length)); i < from.length; i++) {
            drawn[rank] = (start + i) % from.length;
            System.arraycopy(from[drawn[rank]], 0, row, 0, row.length);
            double size = largest(row, terms);
            for (int earlier = 0; earlier < rank; earlier++) {
                eliminate(row, earlier);
            }
            int pivot = placeOfLargest(row, terms);
            double divisor = row[pivot];
            if (Math.abs(divisor) > MIN_PIVOT * size) {
                pivots[rank] = pivot;
                Arrays.setAll(row, place -> row[place] / divisor);
                for (int earlier = 0; earlier < rank; earlier++) {
                    eliminate(basis[earlier], rank);
                }
                return true;
            }
        }
        return false;
    }

    private void eliminate(double[] row, int rank) {
        double factor = row[pivots[rank]];
        for (int place = 0; place < row.length; place++) {
            row[place] -= factor * basis[rank][place];
        }
    }

    /** It gives up once far fewer than half have fitted, which befalls a true majority in under one draw of 50. */
    private boolean isMajority(double[] coefficients) {
        int fits = 0;
        for (int i = 0, start = random.nextInt(rows.length); i < rows.length && i <= 6 + 4 * fits; i++) {
            fits += residual(rows[(start + i) % rows.length], coefficients) == 0 ? 1 : 0;
        }
        return 2 * fits > rows.length;
    }

    private boolean leavesUnsafeSet(double[] coefficients) {
        for (int owner = 0; owner < rows.length; owner++) {
            totals.add(owner, unit * residual(rows[owner], coefficients));
        }
        return !totals.isHarmlessDifference();
    }

    /**
     * Whether the owners that fit settle the coefficients without any one of those drawn. Otherwise the relation was only bent
     * to that owner, and nobody could know it without that owner's values.
     */
    private boolean isConfirmed(double[] coefficients) {
        return IntStream.of(drawn.clone())
                .allMatch(without -> solve(IntStream.range(0, rows.length)
                                .filter(owner -> owner != without && residual(rows[owner], coefficients) == 0)
                                .mapToObj(owner -> rows[owner])
                                .toArray(double[][]::new))
                        != null);
    }

    private double residual(double[] row, double[] coefficients) {
        double rest = row[terms];
        double size = Math.abs(rest);
        for (int term = 0; term < terms; term++) {
            rest -= coefficients[term] * row[term];
            size += Math.abs(coefficients[term] * row[term]);
        }
        return Math.abs(rest) <= TOLERANCE * size ? 0 : rest;
    }

    private static double largest(double[] row, int end) {
        return Math.abs(row[placeOfLargest(row, end)]);
    }

    private static int placeOfLargest(double[] row, int end) {
        int best = 0;
        for (int place = 1; place < end; place++) {
            best = Math.abs(row[place]) > Math.abs(row[best]) ? place : best;
        }
        return best;
    }
}
