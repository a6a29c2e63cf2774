package dev.millrace.internal.base.text;

import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Small pieces of messages. */
public final class Words {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Words() {}

    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Text from the data, with its control characters spelt out so that they cannot act on the terminal. */
    public static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> control.group().equals("\n")
                        ? "\\\\n"
                        : "\\\\x"
                                + HexFormat.of()
                                        .toHexDigits((byte) control.group().charAt(0)));
    }
}
