package dev.millrace.kernels.model;

/**
 * The columns of a design that share one penalty.
 *
 * @param by what multiplies each of them: a number, the indicator of a level, or nothing
 */
public record SmoothTerm(int variable, SmoothBasis basis, InteractionTerm by) {
    public int width() {
        return basis.width();
    }

    void fill(double[][] variables, int first, int rows, double[][] tile, int firstColumn) {
        basis.fill(variables[variable], first, rows, tile, firstColumn);
        for (int column = 0; column < width(); column++) {
            by.multiply(variables, first, rows, tile[firstColumn + column]);
        }
    }
}
