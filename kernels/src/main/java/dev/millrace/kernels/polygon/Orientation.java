package dev.millrace.kernels.polygon;

/** The exact side of a line on which a point lies. An instance has working space, so it serves one thread. */
final class Orientation {
    /** More than the relative error of the plain determinant, as Shewchuk bounds it. */
    private static final double ERROR = 0x1p-51;

    /** Lifts the least doubles clear of underflow, while products of degrees still fit. */
    private static final double SCALE = 0x1p490;

    /** A sum without rounding: doubles that do not overlap, least first. */
    private final double[] terms = new double[12];

    private int size;

    /** 1 if p is left of the line from a to b, -1 if it is right, and 0 if it is on it. */
    int of(double ax, double ay, double bx, double by, double px, double py) {
        double left = (bx - ax) * (py - ay);
        double right = (by - ay) * (px - ax);
        if (Math.abs(left - right) > ERROR * (Math.abs(left) + Math.abs(right)) + Double.MIN_NORMAL) {
            return left > right ? 1 : -1;
        }
        size = 0;
        addProduct(ax, by);
        addProduct(-ay, bx);
        addProduct(bx, py);
        addProduct(-by, px);
        addProduct(px, ay);
        addProduct(-py, ax);
        return size == 0 ? 0 : terms[size - 1] > 0 ? 1 : -1;
    }

    private void addProduct(double one, double other) {
        double product = (one * SCALE) * (other * SCALE);
        add(Math.fma(one * SCALE, other * SCALE, -product));
        add(product);
    }

    private void add(double value) {
        double sum = value;
        int kept = 0;
        for (int i = 0; i < size; i++) {
            double next = sum + terms[i];
            double taken = next - sum;
            double lost = (sum - (next - taken)) + (terms[i] - taken);
            if (lost != 0) {
                terms[kept++] = lost;
            }
            sum = next;
        }
        if (sum != 0) {
            terms[kept++] = sum;
        }
        size = kept;
    }
}
