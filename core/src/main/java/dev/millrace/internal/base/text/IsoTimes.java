package dev.millrace.internal.base.text;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;

/**
 * Takes the fields of ISO 8601 text by their places, since a formatter would take as long as all the rest of a row. The caller
 * has checked its form. A field that is out of range throws {@link DateTimeException}.
 */
public final class IsoTimes {
    private IsoTimes() {}

    /** The date that some text starts with, whose year has four digits. */
    public static LocalDate date(String iso) {
        return LocalDate.of(Integer.parseInt(iso, 0, 4, 10), twoDigits(iso, 5), twoDigits(iso, 8));
    }

    /** The start of such a date, or the local part of a time that has seconds and an offset. */
    public static LocalDateTime localTime(String iso) {
        if (!iso.contains("T")) {
            return date(iso).atStartOfDay();
        }
        int nanos = 0;
        for (int at = iso.indexOf('.') + 1, unit = 100_000_000; at > 0 && Character.isDigit(iso.charAt(at)); at++) {
            nanos += unit * (iso.charAt(at) - '0');
            unit /= 10;
        }
        return date(iso).atTime(twoDigits(iso, 11), twoDigits(iso, 14), twoDigits(iso, 17), nanos);
    }

    private static int twoDigits(String text, int at) {
        return Integer.parseInt(text, at, at + 2, 10);
    }
}
