package dev.millrace.kernels.collect;

/**
 * Takes the items of an array at some indices. A stream or {@code Arrays.setAll} would make a virtual call for each, and the
 * JIT would compile it again for every caller.
 */
public final class Gather {
    private Gather() {}

    public static int[] ints(int[] items, int[] indices) {
        int[] taken = new int[indices.length];
        for (int i = 0; i < indices.length; i++) {
            taken[i] = items[indices[i]];
        }
        return taken;
    }

    public static long[] longs(long[] items, int[] indices) {
        long[] taken = new long[indices.length];
        for (int i = 0; i < indices.length; i++) {
            taken[i] = items[indices[i]];
        }
        return taken;
    }

    public static double[] doubles(double[] items, int[] indices) {
        double[] taken = new double[indices.length];
        doubles(items, indices, taken);
        return taken;
    }

    /** Puts them at the start of another array. */
    public static void doubles(double[] items, int[] indices, double[] into) {
        for (int i = 0; i < indices.length; i++) {
            into[i] = items[indices[i]];
        }
    }

    /** Takes the items at the indices [first, end) into the same places of an array, unless one is no float. Returns whether all are. */
    public static boolean floats(double[] items, int[] indices, int first, int end, float[] into) {
        for (int i = first; i < end; i++) {
            double item = items[indices[i]];
            into[i] = (float) item;
            if (into[i] != item) {
                return false;
            }
        }
        return true;
    }

    /** The indices [0, size). */
    public static int[] all(int size) {
        int[] indices = new int[size];
        for (int i = 0; i < size; i++) {
            indices[i] = i;
        }
        return indices;
    }
}
