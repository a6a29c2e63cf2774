package dev.millrace.internal.source.geopackage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.millrace.internal.base.text.IsoTimes;
import dev.millrace.internal.database.SqliteAffinity;
import dev.millrace.internal.geo.BadFeatureException;
import dev.millrace.internal.source.shapes.LayerReader.Field;
import dev.millrace.internal.source.shapes.LayerReader.Kind;
import dev.millrace.internal.source.shapes.LayerReader.Value;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of a GeoPackage. SQLite lets any column hold any value, so one that is not of its column's kind keeps its own. */
final class GeoPackageValues {
    /** The standard asks for milliseconds and a Z. Programs also write what SQLite's own functions take. */
    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d[:.\\d]*) ?(Z|[-+][:\\d]+)?)?");

    /** The standard's own form needs no rewriting, which would take longer than all the rest of a row. */
    private static final Pattern STANDARD_TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{3})?Z");

    /** Below this, every whole double is written out in digits, as a column that is declared an integer needs. */
    private static final double MAX_PLAIN = 1e15;

    private GeoPackageValues() {}

    /** The kind of a declared type. Beyond the standard's own types, it follows SQLite's rules, or else the values. */
    static Optional<Kind> kindOf(String declared) {
        String type = declared.toUpperCase(Locale.ROOT).replaceFirst("(?s)\\s*\\(.*", "");
        if (type.matches("BLOB|GEOM.*|.*(POINT|LINESTRING|POLYGON|CURVE|SURFACE)")) {
            return Optional.of(Kind.BYTES);
        }
        return switch (type) {
            case "BOOLEAN" -> Optional.of(Kind.BOOLEAN);
            case "DATE" -> Optional.of(Kind.DATE);
            case "DATETIME", "TIMESTAMP" -> Optional.of(Kind.TIMESTAMP);
            default ->
                switch (SqliteAffinity.of(type)) {
                    case INTEGER -> Optional.of(Kind.INTEGER);
                    case TEXT -> Optional.of(Kind.TEXT);
                    case REAL -> Optional.of(Kind.REAL);
                    case OTHER -> Optional.empty();
                };
        };
    }

    /** The value of a cell that is not null, in the field at a position. */
    static Value of(Object cell, int position, Field field) {
        Kind declared = field.kind().orElse(Kind.TEXT);
        if (declared == Kind.BYTES) {
            byte[] bytes = cell instanceof byte[] own ? own : cell.toString().getBytes(UTF_8);
            return new Value(position, Kind.BYTES, Base64.getEncoder().encodeToString(bytes));
        }
        if (cell instanceof String text) {
            return declared == Kind.DATE || declared == Kind.TIMESTAMP
                    ? time(text, position)
                    : new Value(position, Kind.TEXT, text);
        }
        if (cell instanceof Double real) {
            boolean isPlain = Math.abs(real) >= 1 && Math.abs(real) < MAX_PLAIN && real == Math.rint(real);
            return new Value(
                    position, Kind.REAL, isPlain ? real.longValue() + ".0" : NumberOutput.toString(real, true));
        }
        if (cell instanceof Number number) {
            long integer = number.longValue();
            return declared == Kind.BOOLEAN && (integer == 0 || integer == 1)
                    ? new Value(position, Kind.BOOLEAN, Boolean.toString(integer == 1))
                    : new Value(position, Kind.INTEGER, Long.toString(integer));
        }
        throw new BadFeatureException("the column '" + field.name() + "' has bytes that are not UTF-8 text");
    }

    private static Value time(String text, int position) {
        Matcher parts = TIME.matcher(text);
        boolean isStandard = STANDARD_TIME.matcher(text).matches();
        if (!isStandard && !parts.matches()) {
            return new Value(position, Kind.TEXT, text);
        }
        try {
            LocalDate date = IsoTimes.date(text);
            if (isStandard) {
                return new Value(position, Kind.TIMESTAMP, text);
            }
            if (parts.group(2) == null) {
                return new Value(position, Kind.DATE, text);
            }
            LocalDateTime time = date.atTime(LocalTime.parse(parts.group(2)));
            String iso = parts.group(3) == null
                    ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                    : time.toInstant(ZoneOffset.of(parts.group(3))).toString();
            // An offset can carry a time out of the years that have four digits.
            return iso.charAt(4) == '-'
                    ? new Value(position, Kind.TIMESTAMP, iso)
                    : new Value(position, Kind.TEXT, text);
        } catch (DateTimeException impossibleTime) {
            return new Value(position, Kind.TEXT, text);
        }
    }
}
