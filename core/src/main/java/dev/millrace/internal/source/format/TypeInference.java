package dev.millrace.internal.source.format;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.source.text.BadRowReason;
import dev.millrace.internal.source.text.LineReader;
import dev.millrace.internal.source.text.SkippedLines;
import dev.millrace.internal.source.text.TextRows;
import dev.millrace.internal.source.values.CurrencyAmount;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.MissingValues;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reading of a text file, which counts its rows and finds the forms of all its values. */
public final class TypeInference implements TextRows.Visitor {
    private static final int LONGEST_EXAMPLE = 40;
    private static final int MIN_ROWS = 100;
    private static final int READS_BOTH_WAYS =
            LexicalForm.EITHER_FIRST.bit() | LexicalForm.POINT_OR_THOUSAND.bit() | LexicalForm.COMMA_OR_THOUSAND.bit();
    private static final int MAY_BE_TEXT = LexicalForm.TEXT.bit()
            | LexicalForm.DOUBTFUL.bit()
            | LexicalForm.UNUSUAL.bit()
            | LexicalForm.CODE.bit()
            | LexicalForm.BRACKETED.bit();

    private static final class Tally {
        final @Nullable StrictCast declared;
        final List<String> currencies = new ArrayList<>();
        boolean isOpen;
        int forms;
        /** How many more values than words there are, among those that were looked at. */
        long lead;

        String odd = "";
        FileMetadata.@Nullable Example doubt;

        Tally(@Nullable StrictCast declared) {
            this.declared = declared;
            isOpen = declared == null || declared.takesAnySpelling();
        }
    }

    private final TextRows rows;
    private final ReadOptions options;
    private final MissingValues missing;
    private final LongPredicate counts;
    private final List<Tally> tallies = new ArrayList<>();
    private final SkippedLines.Builder passedOver = new SkippedLines.Builder();
    

    private long wellFormed;
    private long malformed;
    private long lastLine;
    

    /** The failure for the first malformed row. It is kept until the row is known to be data. */
    private @Nullable MillraceException firstFault;

    public TypeInference(TextRows rows, ReadOptions options) {
        this(rows, options, row -> true);
    }

    /** @param counts whether a well-formed row, by its number from 0, has a say in the types */
    TypeInference(TextRows rows, ReadOptions options, LongPredicate counts) {
        this.rows = rows;
        this.options = options;
        this.missing = options.missing();
        this.counts = counts;
    }

    @Override
    public void row(LineReader at, List<@Nullable String> cells) {
        lastLine = at.line();
        passedOver.endRange();
        if (!counts.test(wellFormed++)) {
            return;
        }
        for (int i = 0; i < cells.size(); i++) {
            Tally tally = tally(i);
            String cell = cells.get(i);
            if (tally.isOpen && cell != null && !missing.isMissing(cell)) {
                int forms = rows.forms(i, cell);
                if ((forms & ~tally.forms) != 0) {
                    add(tally, forms, cell);
                }
                if (LexicalForm.CURRENCY.in(forms) && tally.currencies.size() < 2) {
                    addCurrency(tally, LexicalForm.trim(cell));
                }
                tally.lead += LexicalForm.TEXT.in(forms) ? -1 : LexicalForm.PLACEHOLDER.in(forms) ? 0 : 1;
                // One word makes a column text. In one that is declared, it only makes a bad row.
                tally.isOpen = tally.declared != null || !LexicalForm.TEXT.in(tally.forms) || wellFormed < MIN_ROWS;
            }
        }
    }

    private Tally tally(int column) {
        while (tallies.size() <= column) {
            tallies.add(new Tally(options.declaredType(rows.name(tallies.size()))));
        }
        return tallies.get(column);
    }

    private void add(Tally tally, int forms, String cell) {
        String text = LexicalForm.trim(cell);
        String example = text.substring(0, Math.min(LONGEST_EXAMPLE, text.length()));
        if ((forms & READS_BOTH_WAYS) != 0 && tally.doubt == null) {
            tally.doubt = new FileMetadata.Example(lastLine, example);
        }
        if ((forms & MAY_BE_TEXT & ~tally.forms) != 0 && !LexicalForm.TEXT.in(tally.forms)) {
            tally.odd = example;
        }
        tally.forms |= forms;
    }

    private static void addCurrency(Tally tally, String amount) {
        String sign = CurrencyAmount.of(amount).orElseThrow().currency();
        if (!tally.currencies.contains(sign)) {
            tally.currencies.add(sign);
            if (tally.currencies.size() > 1 && !LexicalForm.TEXT.in(tally.forms)) {
                tally.odd = amount;
            }
        }
    }

    @Override
    public void bad(LineReader at, BadRowReason fault) {
        countMalformedRow(at, fault);
        failOnMalformedRow();
    }

    /** Counts a malformed row without failing yet, as the rest of the file may show that it is no row. */
    public void countMalformedRow(LineReader at, BadRowReason fault) {
        malformed++;
        if (!options.reject() && firstFault == null) {
            firstFault = MillraceException.failure(rows.file().name() + ":" + at.line() + ": " + fault.reason() + ": "
                    + LineReader.excerpt(at.text()) + ". " + fault.remedy() + FileInspection.SET_ASIDE);
        }
    }

    /** Fails if a row was malformed, unless such rows are rejected. */
    public void failOnMalformedRow() {
        if (firstFault != null) {
            throw firstFault;
        }
    }

    @Override
    public void passedOver(LineReader at) {
        passedOver.add(at);
    }

    @Override
    public void emptyRow() {
        passedOver.addEmptyRow();
    }

    @Override
    public void header() {
        passedOver.endRange();
    }

    long wellFormed() {
        return wellFormed;
    }

    long malformed() {
        return malformed;
    }

    TextRows rows() {
        return rows;
    }

    /** The forms of a column's values so far. */
    public int forms(int column) {
        return tally(column).forms;
    }

    public @Nullable StrictCast declaredType(int column) {
        return tally(column).declared;
    }

    SkippedLines linesPassedOver() {
        return passedOver.build();
    }

    /** Whether a column is declared to hold numbers or times, or holds nothing else. */
    public boolean hasNumbersOrTimes(int column) {
        Tally tally = tally(column);
        SqlType type = tally.declared == null ? LexicalForm.typeOf(tally.forms) : tally.declared.type(false);
        return type.isNumber() || type.isTemporal();
    }

    List<FileMetadata.FileColumn> columns(List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new FileMetadata.FileColumn(
                        names.get(i),
                        SqlType.TEXT,
                        tally(i).forms,
                        tally(i).odd,
                        tally(i).lead > 0,
                        tally(i).doubt,
                        List.copyOf(tally(i).currencies),
                        ValueFormat.PLAIN))
                .toList();
    }
}
