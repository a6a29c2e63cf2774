package dev.millrace.internal.source.values;

import dev.millrace.internal.sql.SqlType;

/** Integers above 2^53, which would change, and might merge, if their column became one of doubles. */
public final class UnsafeIntegers {
    private static final String EXPLANATION = "is an integer above 2^53, which a double may not hold, but the column"
            + " also has fractions, exponents, NaN or another file's doubles. Correct those or list them under"
            + " 'missing', or declare the column under 'types': as text or integer to keep every digit, or as double"
            + " to round";

    private UnsafeIntegers() {}

    /** Whether a Parquet column of this type can have one. */
    public static boolean mayBeIn(SqlType stored) {
        return stored.isInteger() ? stored.name().matches("U?(BIG|HUGE)INT") : stored.precision() - stored.scale() > 15;
    }

    /** The test for such an integer, given SQL for a value as trimmed text. */
    public static AmbiguousValue ambiguity(int position, String column, String text) {
        String condition = "regexp_full_match(" + text + ", '[-+]?\\d{16,}(\\.0*)?') AND try_cast(" + text
                + " AS HUGEINT) NOT BETWEEN -" + LexicalForm.MAX_EXACT_INTEGER + " AND "
                + LexicalForm.MAX_EXACT_INTEGER;
        return new AmbiguousValue(position, column, condition, EXPLANATION);
    }

    public static String inShapes(String file, String column) {
        return file + ": a value in the column '" + column + "' " + EXPLANATION + ".";
    }
}
