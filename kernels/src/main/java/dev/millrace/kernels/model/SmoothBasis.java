package dev.millrace.kernels.model;

import org.ejml.data.DMatrixRMaj;

/** The functions of one variable that a smooth combines, and the penalty on their coefficients. */
public sealed interface SmoothBasis permits Spline, RandomEffect {
    int width();

    /** How many values its variable had in the rows that it was made for, or the greatest integer if that is not known. */
    int distinctValues();

    /** The matrix E for which the penalty on the coefficients c is |Ec|². */
    DMatrixRMaj penaltyRoot();

    /** Whether an infinite penalty leaves nothing of the smooth. */
    boolean shrinksToZero();

    /** Puts the value of each function at the values [first, first + rows) at the start of a tile's columns, from {@code column}. */
    void fill(double[] values, int first, int rows, double[][] tile, int column);
}
