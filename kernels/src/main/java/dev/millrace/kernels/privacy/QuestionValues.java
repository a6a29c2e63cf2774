package dev.millrace.kernels.privacy;

/**
 * One question, as the rules see it.
 *
 * @param values each subject's, or NaN if it has none
 * @param formula equal for questions with the same value expression
 * @param measure which of the {@link CellItems}' amounts add up to its values, or if it is not additive, count its rows
 * @param additive whether a value is the sum of its items' amounts
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record QuestionValues(double[] values, int formula, int measure, boolean additive) {}
