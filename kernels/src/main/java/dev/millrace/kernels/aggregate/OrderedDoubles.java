package dev.millrace.kernels.aggregate;

/** Integers that are ordered as doubles are. As in DuckDB, all NaNs are one value, which is greater than every number. */
final class OrderedDoubles {
    private OrderedDoubles() {}

    /** The rank of the double with these bits. */
    static long rank(long bits) {
        // doubleToLongBits gives every NaN the same, positive bits.
        return mirrorNegatives(Double.doubleToLongBits(Double.longBitsToDouble(bits)));
    }

    static long bits(long rank) {
        return mirrorNegatives(rank);
    }

    private static long mirrorNegatives(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
