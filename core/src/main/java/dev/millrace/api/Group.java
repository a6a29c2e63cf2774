package dev.millrace.api;

import java.util.Random;

/** The rows of one group, in the table's order, and the way to emit others. */
public interface Group {
    /** At least 1, unless the table has no groups and no rows. */
    int size();

    /** Makes the columns that are read give this row, from 0. They start at the first. */
    void moveTo(int row);

    /** A generator seeded by the values of the group's columns alone, so it draws the same on any machine and in any run. */
    Random random();

    /** Emits a row with the group's columns, and those that have been set since the group began or the last call. */
    void emit();
}
