package dev.millrace.internal.base.text;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats counts and untrusted text for messages. */
public final class Words {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Words() {}

    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Text from the data, with its control characters spelt out so that they cannot act on the terminal. */
    public static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(control -> {
            char letter = control.group().charAt(0);
            return letter == '\n' ? "\\\\n" : "\\\\x" + HexFormat.of().toHexDigits((byte) letter);
        });
    }

    /** Joins two or more choices, as in "a, b or c". */
    public static String alternatives(List<String> choices) {
        int last = choices.size() - 1;
        return String.join(", ", choices.subList(0, last)) + " or " + choices.get(last);
    }
}
