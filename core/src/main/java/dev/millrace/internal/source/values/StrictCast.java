package dev.millrace.internal.source.values;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A strict conversion from text to a declared type, as SQL. DuckDB's own casts round to an integer and cut times without a word, so a
 * value must first have the right form.
 *
 * @param name the type as the user writes it
 * @param digits the decimal places of a decimal, or of a second that an epoch's unit stands for
 */
public record StrictCast(Kind kind, String name, int precision, int digits, TimeFormat format) implements Serializable {
    public enum Kind {
        TEXT,
        INTEGER,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        EPOCH
    }

    static final String DATE_FORM = "\\d{4}-\\d\\d-\\d\\d";
    private static final String TIME_FORM =
            "[T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9}0*)?)?(Z|[-+][01]\\d(:?[0-5]\\d|:[0-5]\\d:[0-5]\\d)?| UTC)?";
    private static final String NOT_FINITE = "[-+]?(nan|inf|infinity)";

    private static final String NULL_WORDS = "'', " + Lists.join(LexicalForm.NULL_WORDS, ", ", Sql::text);

    private static final Pattern DECIMAL = Pattern.compile("decimal\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\)");
    private static final Pattern FORMATTED = Pattern.compile("(date|timestamp)\\((.+)\\)");
    private static final List<String> NAMES = List.of(
            "text",
            "integer",
            "double",
            "decimal(p,s)",
            "boolean",
            "date",
            "timestamp",
            "date(FORMAT)",
            "timestamp(FORMAT)",
            "epoch_s",
            "epoch_ms",
            "epoch_us",
            "epoch_ns");

    public StrictCast withFormat(TimeFormat other) {
        return new StrictCast(kind, name, precision, digits, other);
    }

    /** SQL for whether trimmed text is a local time that the clocks showed twice, if it can be. */
    public Optional<String> isRepeated(String text, TimeSql times) {
        if (kind != Kind.TIMESTAMP || format.hasOffset()) {
            return Optional.empty();
        }
        return Optional.of(
                format.isEmpty()
                        ? times.isRepeatedText(text)
                        : times.isRepeated(format.parsed(text), format.localType()));
    }

    public static StrictCast parse(SourceText type) {
        String name = type.value().strip();
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            if (precision < 1 || precision > 38 || scale > precision) {
                throw type.mistake("a decimal has 1 to 38 digits, and no more than that after the point.");
            }
            return new StrictCast(Kind.DECIMAL, name, precision, scale, TimeFormat.NONE);
        }
        Matcher formatted = FORMATTED.matcher(name);
        if (formatted.matches() && name.contains("%Z")) {
            throw type.mistake(
                    "%Z is not allowed, because names such as BST and CST stand for several zones. Use %z, or the pipeline's 'timezone'.");
        }
        if (formatted.matches()) {
            return new StrictCast(
                    formatted.group(1).equals("date") ? Kind.DATE : Kind.TIMESTAMP,
                    name,
                    0,
                    0,
                    TimeFormat.of(formatted.group(2)));
        }
        return switch (name) {
            case "text", "integer", "double", "boolean", "date", "timestamp" ->
                new StrictCast(Kind.valueOf(name.toUpperCase(Locale.ROOT)), name, 0, 0, TimeFormat.NONE);
            case "epoch_s" -> new StrictCast(Kind.EPOCH, name, 0, 0, TimeFormat.NONE);
            case "epoch_ms" -> new StrictCast(Kind.EPOCH, name, 0, 3, TimeFormat.NONE);
            case "epoch_us" -> new StrictCast(Kind.EPOCH, name, 0, 6, TimeFormat.NONE);
            case "epoch_ns" -> new StrictCast(Kind.EPOCH, name, 0, 9, TimeFormat.NONE);
            default -> throw type.mistake("unknown type '" + name + "'. " + NameSuggestions.hint(name, NAMES));
        };
    }

    /** The declaration whose values are written as those of a type are, if there is one. */
    public static Optional<StrictCast> of(SqlType type) {
        if (type.isDecimal() || (type.isInteger() && !type.fitsBigint())) {
            int precision = type.isDecimal() ? type.precision() : 38;
            return Optional.of(new StrictCast(Kind.DECIMAL, type.name(), precision, type.scale(), TimeFormat.NONE));
        }
        Optional<Kind> kind = type.isNumber()
                ? Optional.of(type.isReal() ? Kind.DOUBLE : Kind.INTEGER)
                : type.isTemporal()
                        ? Optional.of(type.isTimestamp() ? Kind.TIMESTAMP : Kind.DATE)
                        : Optional.of(Kind.BOOLEAN).filter(unused -> type.equals(SqlType.BOOLEAN));
        return kind.map(found -> new StrictCast(found, found.name().toLowerCase(Locale.ROOT), 0, 0, TimeFormat.NONE));
    }

    /** SQL for whether trimmed text stands for null, in any type but text. */
    public static String isNull(String text) {
        return text + " IS NULL OR " + text + " IN (" + NULL_WORDS + ")";
    }

    /** SQL for the instant that an integer stands for in an epoch's unit, or for null if it does not fit. */
    public String ofEpoch(String integer) {
        return digits == 9
                ? TimeSql.fromNanos(integer)
                : "CASE WHEN " + isBeforeYear10000(integer) + " THEN make_timestamptz(" + integer + " * 1"
                        + "0".repeat(6 - digits) + ") END";
    }

    private String isBeforeYear10000(String epoch) {
        return "abs(try_cast(" + epoch + " AS DOUBLE)) < 2.534e" + (11 + digits);
    }

    /** The type of the result, given whether some value of the column has a part of a microsecond. */
    public SqlType type(boolean nanos) {
        return switch (kind) {
            case TEXT -> SqlType.TEXT;
            case INTEGER -> SqlType.BIGINT;
            case DOUBLE -> SqlType.DOUBLE;
            case DECIMAL -> SqlType.decimal(precision, digits);
            case BOOLEAN -> SqlType.BOOLEAN;
            case DATE -> SqlType.DATE;
            case TIMESTAMP, EPOCH ->
                nanos || digits == 9 || format.hasNanos() ? SqlType.INSTANT_NANOS : SqlType.INSTANT;
        };
    }

    /** Whether a Parquet column of this type needs no conversion. */
    public boolean isMetBy(SqlType stored) {
        return (kind == Kind.TIMESTAMP || kind == Kind.EPOCH) ? stored.isTimestamp() : stored.equals(type(false));
    }

    /** Whether its values may be in any number or date format that is detected. */
    public boolean takesAnyFormat() {
        return format.isEmpty() && kind != Kind.TEXT && kind != Kind.BOOLEAN;
    }

    /** SQL for the {@link LexicalForm} of trimmed text: whether it is unfit, or a time that bears on the column's type. */
    public String form(String text, TimeSql times) {
        return "CASE WHEN " + isNull(text) + " THEN 0 WHEN NOT coalesce("
                + fits(text, times) + ", false) THEN " + LexicalForm.UNFIT.bit() + " ELSE (" + finerThanMicros(text)
                + ")::INTEGER * " + LexicalForm.NANOS.bit() + " + (" + isDistant(text) + ")::INTEGER * "
                + LexicalForm.DISTANT.bit()
                + " END";
    }

    /** SQL for whether trimmed text converts with nothing lost. */
    private String fits(String text, TimeSql times) {
        String converts = "try(" + value(text, type(false), times) + ") IS NOT NULL";
        if (!format.isEmpty()) {
            String parsed = format.parsed(text) + "::TIMESTAMP";
            // strptime takes 24 for the year 0024, and words such as 'epoch' for 1900.
            String plausible = "year(" + format.parsed(text) + "::DATE) >= 100 AND " + matches(text, ".*\\d.*");
            return plausible + " AND " + (kind == Kind.DATE ? parsed + " = " + parsed + "::DATE" : converts);
        }
        String number = "[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?";
        return switch (kind) {
            case TEXT -> "true";
            case BOOLEAN -> converts;
            case INTEGER -> matches(text, "[-+]?\\d+(\\.0*)?") + " AND " + converts;
            case DECIMAL -> matches(text, withPlaces(digits)) + " AND " + converts;
            case DOUBLE ->
                "(" + matches(text, NOT_FINITE) + " OR " + matches(text, number) + " AND isfinite(try_cast(" + text
                        + " AS DOUBLE)))";
            case DATE -> matches(text, DATE_FORM + "([T ]00:00(:00(\\.0+)?)?)?") + " AND " + converts;
            case TIMESTAMP -> matches(text, DATE_FORM + "(" + TIME_FORM + ")?") + " AND " + converts;
            // A year past 9999 means that the unit is wrong.
            case EPOCH ->
                matches(text, withPlaces(9 - digits)) + " AND " + isBeforeYear10000(text)
                        + (digits == 9 ? " AND try_cast(" + text + " AS BIGINT) IS NOT NULL" : "");
        };
    }

    /** SQL for whether text that fits has a part of a microsecond. */
    private String finerThanMicros(String text) {
        boolean possible = format.isEmpty() && (kind == Kind.TIMESTAMP || (kind == Kind.EPOCH && digits < 9));
        return possible ? "regexp_matches(" + text + ", '\\.\\d{" + (6 - digits) + "}\\d*[1-9]')" : "false";
    }

    /** SQL for whether text that fits lies outside the years that nanoseconds can hold. */
    private String isDistant(String text) {
        if (kind == Kind.EPOCH && digits < 9) {
            return "abs(try_cast(" + text + " AS DOUBLE)) > 9.2e" + (9 + digits);
        }
        return kind == Kind.TIMESTAMP && format.isEmpty() ? text + " NOT BETWEEN '1678' AND '2262'" : "false";
    }

    /** SQL for the value of trimmed text that fits. */
    public String value(String text, SqlType type, TimeSql times) {
        if (!format.isEmpty()) {
            boolean zoned = format.hasOffset();
            SqlType parsedType = zoned ? type : format.localType();
            return kind == Kind.DATE
                    ? type.cast(format.parsed(text))
                    : times.convert(format.parsed(text), parsedType, type);
        }
        if (kind == Kind.TIMESTAMP) {
            return times.parse(text, type);
        }
        if (kind != Kind.EPOCH) {
            return "try_cast(" + text + " AS " + type.name() + ")";
        }
        String scale = "1" + "0".repeat((type.hasNanos() ? 9 : 6) - digits);
        String ticks = "CASE WHEN contains(" + text + ", '.') THEN (try_cast(" + text + " AS DECIMAL(28,9)) * " + scale
                + ")::BIGINT ELSE try_cast(" + text + " AS BIGINT) * " + scale + " END";
        return type.hasNanos() ? TimeSql.fromNanos(ticks) : "make_timestamptz(" + ticks + ")";
    }

    private static String matches(String text, String pattern) {
        return "regexp_full_match(" + text + ", " + Sql.text(pattern) + ", 'i')";
    }

    private static String withPlaces(int places) {
        return "[-+]?\\d*(\\d|\\.\\d{0," + places + "}0*)";
    }
}
