package dev.millrace.internal.source.values;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An amount with a currency sign, or in the brackets that accountants write for a minus, or both.
 *
 * @param currency the sign, or the empty string
 * @param number the amount with neither, and with a minus if it is negative. Its digits are spelt as they were.
 */
public record CurrencyAmount(String currency, boolean isBracketed, String number) {
    private static final String SIGN = "(?:US\\$|R\\$|\\p{Sc})";
    private static final Pattern SIGN_FIRST =
            Pattern.compile("(?<before>[-+\u2212(]?)\\h*(?<sign>" + SIGN + ")\\h*(?<after>.+)");
    private static final Pattern SIGN_LAST =
            Pattern.compile("(?<before>.*[\\d)-])\\h*(?<sign>" + SIGN + ")(?<after>\\)?)");
    private static final Pattern AMOUNT = Pattern.compile(
            "(?:(?<minus>[-\u2212])|\\+)?(?<plain>[\\d.][\\d.,'\u2019\\h]*)|\\(\\h*(?<bracketed>[\\d.][\\d.,'\u2019\\h]*)\\)");
    private static final int MAX_LENGTH = 80;

    public static Optional<CurrencyAmount> of(String text) {
        if (text.length() > MAX_LENGTH) {
            return Optional.empty();
        }
        Matcher signed = SIGN_FIRST.matcher(text);
        boolean hasSign = signed.matches() || signed.usePattern(SIGN_LAST).matches();
        String currency = hasSign ? signed.group("sign") : "";
        String rest = hasSign ? signed.group("before") + signed.group("after") : text;
        // A spreadsheet's accounting format writes zero as a dash.
        if (hasSign && rest.equals("-")) {
            return Optional.of(new CurrencyAmount(currency, false, "0"));
        }
        Matcher amount = AMOUNT.matcher(rest);
        if (!amount.matches() || (!hasSign && amount.group("bracketed") == null)) {
            return Optional.empty();
        }
        boolean isBracketed = amount.group("bracketed") != null;
        String digits = LexicalForm.trim(Objects.requireNonNullElse(amount.group("plain"), amount.group("bracketed")));
        String minus = isBracketed || amount.group("minus") != null ? "-" : "";
        return Optional.of(
                new CurrencyAmount(currency, isBracketed, minus + (digits.startsWith(".") ? "0" : "") + digits));
    }

    /** Whether 1,234 is over a thousand wherever this currency is used. In euros it may be the price of a litre of fuel. */
    boolean groupsByCommas() {
        return currency.matches("(US)?\\$|[£¥₹]");
    }
}
