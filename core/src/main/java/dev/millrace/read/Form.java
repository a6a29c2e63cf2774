package dev.millrace.read;

import dev.millrace.sql.SqlType;
import dev.millrace.sql.Times;

/** The forms that a text value can have. The set of forms in a column, as bits, gives its type. */
enum Form {
    /** {@code NA}, or only spaces: null among numbers, times and booleans, and text otherwise. */
    PLACEHOLDER,
    INTEGER,
    /** An integer of up to 38 digits that needs more than 64 bits. */
    HUGE,
    FRACTION,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    /** A timestamp with a part of a microsecond. */
    NANOS,
    /** A date or timestamp outside the years that nanoseconds can hold. */
    DISTANT,
    TEXT,
    /** A value that does not fit the declared type. */
    UNFIT;

    private static final int NUMBERS = INTEGER.bit() | HUGE.bit() | FRACTION.bit();
    private static final int TIMES = DATE.bit() | TIMESTAMP.bit() | NANOS.bit() | DISTANT.bit();

    @SuppressWarnings("EnumOrdinal") // the bits are stored, under the version of the kernels
    int bit() {
        return 1 << ordinal();
    }

    boolean in(int forms) {
        return (forms & bit()) != 0;
    }

    static String isPlaceholder(String trimmed) {
        return trimmed + " IN ('NA', '')";
    }

    /** SQL for the bit of some trimmed text. The commonest forms are tried first, and most text fails at its first letter. */
    static String of(String text) {
        // A leading zero is a code's, and a plus before many digits a telephone number's.
        String whole = "(-?(0|[1-9]\\d*)|\\+(0|[1-9]\\d{0,5}))";
        String fraction = "[-+]?((0|[1-9]\\d*)\\.\\d*|\\.\\d+)|[-+]?((0|[1-9]\\d*)(\\.\\d*)?|\\.\\d+)e[-+]?\\d+";
        return "CASE WHEN " + text + " IS NULL THEN 0"
                + when(
                        Conversion.matches(text, whole),
                        "CASE WHEN length(" + text + ") < 19 OR try_cast(" + text + " AS BIGINT) IS NOT NULL THEN "
                                + INTEGER.bit() + when("length(ltrim(" + text + ", '-')) <= 38", HUGE) + " ELSE "
                                + TEXT.bit() + " END")
                + when(
                        Conversion.matches(text, fraction),
                        ifElseText("isfinite(try_cast(" + text + " AS DOUBLE))", Integer.toString(FRACTION.bit())))
                + when(
                        Conversion.matches(text, Conversion.DATE_FORM),
                        ifElseText("try_cast(" + text + " AS DATE) IS NOT NULL", DATE.bit() + distant(text)))
                + when(
                        Conversion.matches(text, Conversion.DATE_FORM + Conversion.TIME_FORM),
                        ifElseText(
                                "try_cast(" + text + " AS TIMESTAMP) IS NOT NULL",
                                "CASE WHEN regexp_matches(" + text + ", '\\.\\d{6}\\d*[1-9]') THEN " + NANOS.bit()
                                        + " ELSE " + TIMESTAMP.bit() + " END" + distant(text)))
                + when(isPlaceholder(text), PLACEHOLDER)
                + when(Conversion.matches(text, "true|false"), BOOLEAN)
                + when(
                        text
                                + " IN ('NaN', 'nan', 'NAN', '-nan', 'inf', '-inf', 'Inf', '-Inf', 'Infinity', '-Infinity')",
                        FRACTION)
                + " ELSE " + TEXT.bit() + " END";
    }

    /** SQL for the bit of trimmed text in a column whose type is declared. */
    static String against(Conversion conversion, String text, Times times) {
        return "CASE WHEN " + text + " IS NULL OR " + isPlaceholder(text) + " THEN 0"
                + when("NOT coalesce(" + conversion.fits(text, times) + ", false)", UNFIT)
                + " ELSE (" + conversion.finerThanMicros(text) + ")::INTEGER * " + NANOS.bit() + " + ("
                + conversion.isDistant(text) + ")::INTEGER * " + DISTANT.bit() + " END";
    }

    /** The narrowest type that holds all these forms with nothing lost. */
    static SqlType typeOf(int forms) {
        int values = forms & ~PLACEHOLDER.bit();
        if (values == 0) {
            return forms == 0 ? SqlType.NULL : SqlType.TEXT;
        }
        if ((values & ~NUMBERS) == 0) {
            return FRACTION.in(values) ? SqlType.DOUBLE : HUGE.in(values) ? SqlType.HUGEINT : SqlType.BIGINT;
        }
        if ((values & ~TIMES) == 0 && !(NANOS.in(values) && DISTANT.in(values))) {
            return NANOS.in(values) ? SqlType.INSTANT_NANOS : TIMESTAMP.in(values) ? SqlType.INSTANT : SqlType.DATE;
        }
        return values == BOOLEAN.bit() ? SqlType.BOOLEAN : SqlType.TEXT;
    }

    private static String distant(String text) {
        return " + (" + Conversion.hasDistantYear(text) + ")::INTEGER * " + DISTANT.bit();
    }

    private static String when(String condition, Form form) {
        return when(condition, Integer.toString(form.bit()));
    }

    private static String when(String condition, String bit) {
        return " WHEN " + condition + " THEN " + bit;
    }

    private static String ifElseText(String condition, String bit) {
        return "CASE WHEN " + condition + " THEN " + bit + " ELSE " + TEXT.bit() + " END";
    }
}
