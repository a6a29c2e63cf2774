package dev.millrace.cli;

import dev.millrace.run.PlannedStage;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Small pieces of messages. */
final class Words {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Words() {}

    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Text from the data, with its control characters spelt out so that they cannot act on the terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> control.group().equals("\n")
                        ? "\\\\n"
                        : "\\\\x"
                                + HexFormat.of()
                                        .toHexDigits((byte) control.group().charAt(0)));
    }

    static String status(PlannedStage stage) {
        return switch (stage.status()) {
            case CACHED -> "cached";
            case RAN -> "ran now, to find the types of new or changed files";
            case WOULD_RUN -> "will run: " + stage.reason();
            case UNKNOWN -> stage.reason();
        };
    }
}
