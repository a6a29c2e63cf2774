package dev.millrace.internal.source.values;

import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.util.Optional;

/**
 * The format of a declared date or timestamp, and the SQL that reads text by it.
 *
 * @param codes those of strptime, or the empty string if the type has no format
 * @param firstYear the first of the hundred years that {@code %y} stands for, or 0 if that was not given
 * @param takesDateCells whether the text may also be that of a {@link #dateCell}
 */
public record TimeFormat(String codes, int firstYear, boolean takesDateCells) implements Serializable {
    public static final TimeFormat NONE = of("");

    /** A character that XML does not allow. The form alone could not tell a date cell from text in {@code %Y-%d-%m}. */
    private static final String DATE_CELL_PREFIX = "\uFFFF";

    static TimeFormat of(String codes) {
        return new TimeFormat(codes, 0, false);
    }

    /** The text for a local time in ISO 8601 that a file holds as a time, so that no format is asked of it. */
    public static String dateCell(String iso) {
        return DATE_CELL_PREFIX + iso;
    }

    public TimeFormat withFirstYear(int year) {
        return hasShortYear() ? new TimeFormat(codes, year, takesDateCells) : this;
    }

    /** A format with an offset is met by no local time. */
    public TimeFormat withDateCells() {
        return isEmpty() || hasOffset() ? this : new TimeFormat(codes, firstYear, true);
    }

    public boolean isEmpty() {
        return codes.isEmpty();
    }

    public boolean hasShortYear() {
        return codes.replace("%%", "").matches("(?s).*%-?y.*");
    }

    boolean hasOffset() {
        return codes.contains("%z");
    }

    boolean hasNanos() {
        return codes.contains("%n");
    }

    /** The type of what is {@link #parsed}, unless it has an offset. */
    SqlType localType() {
        return hasNanos() ? SqlType.LOCAL_NANOS : SqlType.LOCAL_TIME;
    }

    /** SQL for whether trimmed text has a two-digit year that tools put in different centuries, if it can have. */
    public Optional<String> hasDoubtfulYear(String text) {
        return hasShortYear() && firstYear == 0
                ? Optional.of(usualYear(text) + " BETWEEN 2050 AND 2068")
                : Optional.empty();
    }

    /** SQL for the time that some text spells, or for null. */
    public String parsed(String text) {
        if (!takesDateCells) {
            return byCodes(text);
        }
        return "coalesce(" + byCodes(text) + ", CASE WHEN starts_with(" + text + ", " + Sql.text(DATE_CELL_PREFIX)
                + ") THEN try_cast(substr(" + text + ", 2) AS " + localType().name() + ") END)";
    }

    private String byCodes(String text) {
        if (firstYear == 0) {
            return strptime(text, codes);
        }
        // Of two years in a format the last counts. Parsing it again, unlike adding years, refuses 29 February 1900.
        String year = firstYear + " + (" + usualYear(text) + " + " + (10_000 - firstYear) + ") % 100";
        return strptime(text + " || '|' || (" + year + ")", codes + "|%Y");
    }

    /** The year that DuckDB reads, from 1969 to 2068. A second offset of zero overrides one that could carry it into the next. */
    private String usualYear(String text) {
        if (!hasOffset()) {
            return "year(" + strptime(text, codes) + ")";
        }
        String instant = strptime(text + " || '|+00'", codes + "|%z");
        return "year(make_timestamp(epoch_us(" + (hasNanos() ? TimeSql.floorToMicros(instant) : instant) + ")))";
    }

    private static String strptime(String text, String codes) {
        return "try_strptime(" + text + ", " + Sql.text(codes) + ")";
    }
}
