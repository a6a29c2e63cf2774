package dev.millrace.kernels.privacy;

import java.io.Serializable;

/**
 * When a set of amounts is safe: totalled for each owner, it has at least {@code minOwners} that are not zero, and those
 * below the largest three together hold at least {@code minRest} of the largest. Signs are ignored.
 */
public record DominanceRule(int minOwners, double minRest) implements Serializable {
    public static final DominanceRule DEFAULT = new DominanceRule(7, 0.25);
    public static final DominanceRule FLOOR = new DominanceRule(4, 0.1);

    /** Amounts are not told apart below this, so a refund that cancels a payment leaves nothing however it was rounded. */
    private static final double MIN_AMOUNT = 5e-7;

    private static final double ROUNDING = 1e-12;

    /** Whether a sum is zero, given the sum of the sizes of its terms. */
    static boolean isZero(double sum, double size) {
        return Math.abs(sum) <= MIN_AMOUNT + ROUNDING * size;
    }

    boolean holds(int owners, double largest, double rest) {
        return owners >= minOwners && rest >= minRest * largest * (1 - ROUNDING);
    }
}
