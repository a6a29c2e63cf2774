package dev.millrace.internal.source.values;

import java.util.Optional;

/**
 * The evidence for the number or date format of one column in one file. Its own values come first, then the user, the rest of the file, and the table's
 * other files. The numbers are sets of {@link LexicalForm}s.
 *
 * @param file the forms of the file's columns that are all numbers or all times
 * @param table the forms of the same column in other files with the same delimiter
 * @param decimal the decimal mark that the user has declared
 */
public record FormatEvidence(int own, int file, int table, char delimiter, Optional<ValueFormat> decimal) {
    /** The format that the evidence points to, if any. */
    public sealed interface Verdict {}

    /** One format fits, and the values have these forms once they are read in it. */
    public record Settled(ValueFormat valueFormat, int forms) implements Verdict {}

    /** No single format makes numbers or times of all the values. */
    public record Mixed() implements Verdict {}

    /** Two formats fit, and they give different values. */
    public record Ambiguous() implements Verdict {}

    public Verdict ofTimes() {
        if (!LexicalForm.UNUSUAL.in(own)) {
            return new Settled(ValueFormat.PLAIN, own);
        }
        if (LexicalForm.DAY_FIRST.in(own) && LexicalForm.MONTH_FIRST.in(own)) {
            return new Mixed();
        }
        return order(own)
                .or(() -> LexicalForm.EITHER_FIRST.in(own) ? order(file) : Optional.of(ValueFormat.DAY_FIRST))
                .or(() -> order(table))
                .<Verdict>map(valueFormat -> new Settled(valueFormat, own))
                .orElseGet(Ambiguous::new);
    }

    private static Optional<ValueFormat> order(int forms) {
        return LexicalForm.DAY_FIRST.in(forms) == LexicalForm.MONTH_FIRST.in(forms)
                ? Optional.empty()
                : Optional.of(LexicalForm.DAY_FIRST.in(forms) ? ValueFormat.DAY_FIRST : ValueFormat.MONTH_FIRST);
    }

    public Verdict ofNumbers() {
        int column = own | table;
        boolean onlyDoubtful = LexicalForm.DOUBTFUL.in(own)
                && !LexicalForm.UNUSUAL.in(column)
                && !readsBothWays(column)
                && decimal.isEmpty();
        if (onlyDoubtful || (LexicalForm.COMMA.in(own) && (LexicalForm.POINT.in(own) || rulesOutCommas()))) {
            return new Mixed();
        }
        return mark(own)
                .or(() -> readsBothWays(own) ? markOfOthers() : Optional.of(ValueFormat.POINT))
                .map(this::settled)
                .orElseGet(Ambiguous::new);
    }

    /**
     * For a column that is declared to hold integers: the mark that its file shows, or else the one by which 1,234 is
     * grouped. Between commas, "2,5" is more likely a bad value of the column than a sign, and in another column it leaves
     * the mark to be settled as for any number.
     */
    public Optional<ValueFormat> markOfIntegers() {
        if (delimiter == ',') {
            return Optional.of(ValueFormat.POINT)
                    .filter(point -> LexicalForm.COMMA.in(own) || !LexicalForm.COMMA.in(file));
        }
        ValueFormat usual =
                delimiter == ';' && !LexicalForm.COMMA_OR_THOUSAND.in(own) ? ValueFormat.COMMA : ValueFormat.POINT;
        return mark(own).or(() -> mark(file)).or(() -> Optional.of(usual));
    }

    private static boolean readsBothWays(int forms) {
        return LexicalForm.POINT_OR_THOUSAND.in(forms) || LexicalForm.COMMA_OR_THOUSAND.in(forms);
    }

    /** Among commas and decimal points, "1,2" is a list. */
    private boolean rulesOutCommas() {
        return decimal.map(ValueFormat.POINT::equals).orElse(delimiter == ',' && LexicalForm.POINT.in(file));
    }

    private Optional<ValueFormat> markOfOthers() {
        Optional<ValueFormat> shown = mark(file).or(() -> mark(table));
        // People write amounts of money, and group their digits, whatever the delimiter.
        if (decimal.isPresent()
                || delimiter == ';'
                || LexicalForm.COMMA_OR_THOUSAND.in(own)
                || LexicalForm.CURRENCY.in(own)) {
            return decimal.or(() -> shown);
        }
        // Where no semicolons tell of a spreadsheet, 1.234 is what it is to any program, unless something says
        // otherwise.
        return shown.equals(Optional.of(ValueFormat.COMMA)) ? Optional.empty() : Optional.of(ValueFormat.POINT);
    }

    private static Optional<ValueFormat> mark(int forms) {
        return LexicalForm.POINT.in(forms) == LexicalForm.COMMA.in(forms)
                ? Optional.empty()
                : Optional.of(LexicalForm.POINT.in(forms) ? ValueFormat.POINT : ValueFormat.COMMA);
    }

    private Verdict settled(ValueFormat mark) {
        boolean isPlain = mark == ValueFormat.POINT && !LexicalForm.UNUSUAL.in(own) && !LexicalForm.DOUBTFUL.in(own);
        boolean hasFraction =
                (mark == ValueFormat.POINT ? LexicalForm.POINT_OR_THOUSAND : LexicalForm.COMMA_OR_THOUSAND).in(own);
        return new Settled(isPlain ? ValueFormat.PLAIN : mark, own | (hasFraction ? LexicalForm.FRACTION.bit() : 0));
    }
}
