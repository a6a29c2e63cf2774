package dev.millrace.internal.base.yaml;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Quotes and escapes text so that a pipeline file reads it back unchanged. */
public final class YamlLiteral {
    /** Text that needs no quotes. Editors would take null, true and false for other types. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:null|true|false)$)(\\p{L}|_|\\.{0,2}/)[\\p{L}\\w./()*\" -]*(?<! )");

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\uFEFF\\uFFFE\\uFFFF]");

    private YamlLiteral() {}

    /** A key or a value, on one line. */
    public static String of(String text) {
        String escaped = text.replace("${", "$${");
        if (PLAIN.matcher(escaped).matches()) {
            return escaped;
        }
        if (!UNPRINTABLE.matcher(escaped).find()) {
            return "'" + escaped.replace("'", "''") + "'";
        }
        return '"'
                + UNPRINTABLE
                        .matcher(escaped.replace("\\", "\\\\").replace("\"", "\\\""))
                        .replaceAll(letter -> Matcher.quoteReplacement("\\u"
                                + HexFormat.of().toHexDigits(letter.group().charAt(0))))
                + '"';
    }
}
