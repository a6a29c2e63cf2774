package dev.millrace.kernels.privacy;

/** Why a cell is withheld. A cell that breaks several rules is counted under the first. */
public enum PrivacyRule {
    /** The cell itself is not safe. */
    CELL,
    /** It differs from an earlier release by a set that is not safe. */
    RELEASES,
    /** What it leaves when the published cells inside it are taken away is not safe. */
    REMAINDERS,
    /** With other cells, it might make a combination that involves too few owners. */
    COMBINATIONS,
    /** For most owners it is one multiple of another published cell, or one combination of a few, and what the others differ by is not safe. */
    RATIOS
}
