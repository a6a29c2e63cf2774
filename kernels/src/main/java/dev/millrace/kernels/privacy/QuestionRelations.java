package dev.millrace.kernels.privacy;

import java.util.List;

/**
 * How questions could disclose each other: by shared rows, proportional cells or a derived question.
 *
 * @param rows a subject's rows that match the same questions are an item
 * @param proportional the pairs of cells that must not both be published
 * @param combined sets of questions that a further question is made of, and so needs at one level
 */
public record QuestionRelations(
        CellItems rows, List<ProportionalCells.Pair> proportional, List<List<Integer>> combined) {}
