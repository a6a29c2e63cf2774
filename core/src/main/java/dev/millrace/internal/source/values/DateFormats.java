package dev.millrace.internal.source.values;

import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Dates and times as people write them, with a year of four digits. */
final class DateFormats {
    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int MICRO_DIGITS = 6;
    private static final int NANO_DIGITS = 9;
    private static final String TIME = "(?:(?:T|,? +)(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)"
            + "(?:[ \u00a0\u202f]?(?<half>[AP])M)?(?: ?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?)?";
    private static final Pattern YEAR_LAST =
            withTime("(?<day>\\d\\d?)(?<mark>[-/.]|\\. )(?<month>\\d\\d?)\\k<mark>(?<year>\\d{4})");

    /** With points, each part has two digits: 2024.1.5 is more likely a version. */
    private static final List<Pattern> UNAMBIGUOUS = List.of(
            withTime("(?<year>\\d{4})(?<mark>[-/]|\\.(?=\\d\\d\\.\\d\\d))(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)"),
            withTime("(?<day>\\d\\d?)(?<mark>[- /]?)(?<month>[A-Z]{3,9})\\k<mark>(?<year>\\d{4})"),
            withTime("(?<month>[A-Z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})"));

    private DateFormats() {}

    private static Pattern withTime(String date) {
        return Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE);
    }

    /** The forms of a date or timestamp as DuckDB reads it, or else 0. */
    static int isoForms(String text) {
        int year = number(text, 0, 4, 9999);
        int month = has(text, 4, '-') ? number(text, 5, 2, 12) : -1;
        int day = has(text, 7, '-') ? number(text, 8, 2, 31) : -1;
        if (year < 0 || month < 1 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
            return 0;
        }
        int forms = text.length() == DATE_LENGTH ? LexicalForm.DATE.bit() : timeForms(text);
        return forms == 0 || (year >= 1678 && year < 2262) ? forms : forms | LexicalForm.DISTANT.bit();
    }

    private static int timeForms(String text) {
        int at = DATE_LENGTH;
        int hour = has(text, at, 'T') || has(text, at, ' ') ? number(text, at + 1, 2, 24) : -1;
        if (hour < 0 || !has(text, at + 3, ':') || number(text, at + 4, 2, hour == 24 ? 0 : 59) < 0) {
            return 0;
        }
        at += ":00:00".length();
        int places = 0;
        if (has(text, at, ':') && number(text, at + 1, 2, hour == 24 ? 0 : 59) >= 0) {
            at += ":00".length();
            int end = has(text, at, '.') ? NumberFormats.afterDigits(text, at + 1) : at;
            if (end > at + 1) {
                places = end - at - 1;
                while (places > 0 && text.charAt(at + places) == '0') {
                    places--;
                }
                at = end;
            }
        }
        if (places > (hour == 24 ? 0 : NANO_DIGITS) || !isZone(text, at)) {
            return 0;
        }
        return (places > MICRO_DIGITS ? LexicalForm.NANOS : LexicalForm.TIMESTAMP).bit();
    }

    private static boolean isZone(String text, int at) {
        int length = text.length() - at;
        if (!has(text, at, '+') && !has(text, at, '-')) {
            return length == 0 || (length == 1 && has(text, at, 'Z')) || (length == 4 && text.endsWith(" UTC"));
        }
        boolean hasMinutes = length == 5 || (length == 6 && has(text, at + 3, ':'));
        // Most zones once had offsets with seconds.
        boolean hasSeconds =
                length == 9 && has(text, at + 3, ':') && number(text, at + 4, 2, 59) >= 0 && has(text, at + 6, ':');
        return number(text, at + 1, 2, 19) >= 0
                && (length == 3 || ((hasMinutes || hasSeconds) && number(text, text.length() - 2, 2, 59) >= 0));
    }

    private static boolean has(String text, int at, char letter) {
        return at < text.length() && text.charAt(at) == letter;
    }

    /** The value of some digits, or -1 if they are not there or come to more than {@code max}. */
    private static int number(String text, int at, int digits, int max) {
        int value = 0;
        for (int i = at; i < at + digits; i++) {
            int digit = i < text.length() ? text.charAt(i) - '0' : -1;
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = 10 * value + digit;
        }
        return value <= max ? value : -1;
    }

    /** The forms of a date or timestamp in any other format, or else 0. */
    static int otherForms(String text) {
        Optional<String> dayFirst = iso(text, ValueFormat.DAY_FIRST);
        Optional<String> monthFirst = iso(text, ValueFormat.MONTH_FIRST);
        if (dayFirst.equals(monthFirst)) {
            return dayFirst.map(iso -> isoForms(iso) | LexicalForm.UNUSUAL.bit())
                    .orElse(0);
        }
        LexicalForm order = monthFirst.isEmpty()
                ? LexicalForm.DAY_FIRST
                : dayFirst.isEmpty() ? LexicalForm.MONTH_FIRST : LexicalForm.EITHER_FIRST;
        return isoForms(dayFirst.or(() -> monthFirst).orElseThrow()) | LexicalForm.UNUSUAL.bit() | order.bit();
    }

    /** Rewrites a date or timestamp in ISO 8601, if it is one in this format. */
    static Optional<String> iso(String text, ValueFormat valueFormat) {
        Matcher yearLast = YEAR_LAST.matcher(text);
        if (yearLast.matches()) {
            return valueFormat == ValueFormat.MONTH_FIRST
                    ? iso(yearLast, "day", "month")
                    : iso(yearLast, "month", "day");
        }
        return UNAMBIGUOUS.stream()
                .map(pattern -> pattern.matcher(text))
                .filter(Matcher::matches)
                .findFirst()
                .flatMap(date -> iso(date, "month", "day"));
    }

    private static Optional<String> iso(Matcher date, String month, String day) {
        String iso = date.group("year") + "-" + twoDigits(month(date.group(month))) + "-"
                + twoDigits(Integer.parseInt(date.group(day))) + (date.group("hour") == null ? "" : time(date));
        return Optional.of(iso).filter(text -> isoForms(text) != 0);
    }

    private static String time(Matcher time) {
        int hour = Integer.parseInt(time.group("hour"));
        String half = time.group("half");
        if (half != null) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
        }
        String rest = time.group("rest").replace(',', '.');
        String zone = time.group("zone");
        return " " + twoDigits(hour) + rest + (rest.length() == ":00".length() ? ":00" : "")
                + (zone == null ? "" : Character.isLetter(zone.charAt(0)) ? "Z" : zone);
    }

    /** From 1, or 0 if it is not a number or the start of an English month's name. */
    private static int month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Integer.parseInt(text)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
