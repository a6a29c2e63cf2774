package dev.millrace.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.sql.SqlType;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Spark and pyarrow read a folder named {@code column=value}. */
public final class PartitionNames {
    /** The value that stands for null. */
    public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private static final Pattern ESCAPED_NON_ASCII = Pattern.compile("(%[89A-F][0-9A-F])+");

    /**
     * Names that need an escape: pyarrow skips a leading _ or dot, Spark a trailing ._COPYING_, and DuckDB reads "null" as
     * null.
     */
    private static final Pattern SPECIAL = Pattern.compile("^[_.]|(?<=\\._COPYING)_$|(?<==)[nN](?=(?i:ull)$)");

    /** Java's forms of a number, which Spark uses, and pyarrow's hexadecimal. */
    private static final Pattern NUMBER = Pattern.compile(
            "[-+]?(NaN|Infinity|(\\p{Nd}+\\.?\\p{Nd}*|\\.\\p{Nd}+)([eE][-+]?\\p{Nd}+)?[dDfF]?|0[xX][\\p{XDigit}.]+([pP].*)?)");

    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,37}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern DATE_OR_TIME = Pattern.compile(DATE + "( \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?)?");

    private PartitionNames() {}

    /** A name that DuckDB has escaped, as all can read it. Spark takes each escape for a character, so only ASCII may have one. */
    static String portable(String escaped) {
        String name = ESCAPED_NON_ASCII
                .matcher(escaped)
                .replaceAll(bytes -> Matcher.quoteReplacement(URLDecoder.decode(bytes.group(), UTF_8)));
        return SPECIAL.matcher(name)
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }

    /** Whether guessing a type from these escaped values would change one of them, as it makes 7 of 007, or would fail. */
    static boolean wouldBeMisread(List<String> escaped, SqlType type) {
        List<String> values = escaped.stream()
                .filter(value -> !value.equals(NULL))
                .distinct()
                .map(value -> URLDecoder.decode(value, UTF_8))
                .toList();
        if (values.isEmpty()) {
            // pyarrow refuses a column that has only nulls.
            return true;
        }
        if (allMatch(values, PLAIN_INTEGER) || allMatch(values, DATE)) {
            return false;
        }
        if (type.isDecimal() || type.isInteger()) {
            // Spark makes doubles of these.
            return values.stream()
                    .map(BigDecimal::new)
                    .anyMatch(value -> BigDecimal.valueOf(value.doubleValue()).compareTo(value) != 0);
        }
        return !type.isReal() && (allMatch(values, NUMBER) || allMatch(values, DATE_OR_TIME));
    }

    private static boolean allMatch(List<String> values, Pattern pattern) {
        return values.stream().allMatch(value -> pattern.matcher(value).matches());
    }
}
