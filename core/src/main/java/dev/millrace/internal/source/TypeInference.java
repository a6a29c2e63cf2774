package dev.millrace.internal.source;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.source.values.CurrencyAmount;
import dev.millrace.internal.source.values.ValueForm;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reading of a text file, which counts its rows and finds the forms of all its values. */
final class TypeInference implements TextRows.Visitor {
    private static final int LONGEST_EXAMPLE = 40;
    private static final int MIN_ROWS = 100;
    private static final int READS_BOTH_WAYS =
            ValueForm.EITHER_FIRST.bit() | ValueForm.POINT_OR_THOUSAND.bit() | ValueForm.COMMA_OR_THOUSAND.bit();
    private static final int MAY_BE_TEXT = ValueForm.TEXT.bit()
            | ValueForm.DOUBTFUL.bit()
            | ValueForm.UNUSUAL.bit()
            | ValueForm.CODE.bit()
            | ValueForm.BRACKETED.bit();

    private static final class Tally {
        final @Nullable StrictCast declared;
        final List<String> currencies = new ArrayList<>();
        boolean isOpen;
        int forms;
        /** How many more values than words there are, among those that were looked at. */
        long lead;

        String odd = "";
        FileFacts.@Nullable Example doubt;

        Tally(@Nullable StrictCast declared) {
            this.declared = declared;
            isOpen = declared == null || declared.takesAnySpelling();
        }
    }

    private final TextRows rows;
    private final Map<String, StrictCast> declared;
    private final CellSql missing;
    private final boolean reject;
    private final LongPredicate counts;
    private final List<Tally> tallies = new ArrayList<>();
    private final SkippedLines.Builder passedOver = new SkippedLines.Builder();
    private final CsvFooter footer;

    private long wellFormed;
    private long malformed;
    private long lastLine;
    private boolean strayQuotes;

    /** The failure for the first malformed row. It waits if the rest of the file may show a note, or other quoting. */
    private @Nullable MillraceException firstFault;

    /** @param counts whether a well-formed row, by its number from 0, has a say in the types */
    TypeInference(
            TextRows rows, Map<String, StrictCast> declared, CellSql missing, boolean reject, LongPredicate counts) {
        this.rows = rows;
        this.declared = declared;
        this.missing = missing;
        this.reject = reject;
        this.counts = counts;
        this.footer = new CsvFooter(missing);
    }

    @Override
    public void row(TextRecordReader at, List<@Nullable String> cells) {
        lastLine = at.line();
        strayQuotes = at.hasStrayQuotes();
        passedOver.endRange();
        String first = cells.size() > 1 ? cells.get(0) : null;
        if (first != null && CsvFooter.fillsFirstCellAlone(cells)) {
            footer.possibleNote(lastLine, first, tally(0).forms, tally(0).declared);
        } else {
            footer.row(lastLine, cells);
        }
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
                if (ValueForm.CURRENCY.in(forms) && tally.currencies.size() < 2) {
                    addCurrency(tally, ValueForm.trim(cell));
                }
                tally.lead += ValueForm.TEXT.in(forms) ? -1 : ValueForm.PLACEHOLDER.in(forms) ? 0 : 1;
                // One word makes a column text. In one that is declared, it only makes a bad row.
                tally.isOpen = tally.declared != null || !ValueForm.TEXT.in(tally.forms) || wellFormed < MIN_ROWS;
            }
        }
    }

    private Tally tally(int column) {
        while (tallies.size() <= column) {
            tallies.add(new Tally(declared.get(Sql.fold(rows.name(tallies.size())))));
        }
        return tallies.get(column);
    }

    private void add(Tally tally, int forms, String cell) {
        String text = ValueForm.trim(cell);
        String example = text.substring(0, Math.min(LONGEST_EXAMPLE, text.length()));
        if ((forms & READS_BOTH_WAYS) != 0 && tally.doubt == null) {
            tally.doubt = new FileFacts.Example(lastLine, example);
        }
        if ((forms & MAY_BE_TEXT & ~tally.forms) != 0 && !ValueForm.TEXT.in(tally.forms)) {
            tally.odd = example;
        }
        tally.forms |= forms;
    }

    private static void addCurrency(Tally tally, String amount) {
        String sign = CurrencyAmount.of(amount).orElseThrow().currency();
        if (!tally.currencies.contains(sign)) {
            tally.currencies.add(sign);
            if (tally.currencies.size() > 1 && !ValueForm.TEXT.in(tally.forms)) {
                tally.odd = amount;
            }
        }
    }

    @Override
    public void bad(TextRecordReader at, BadRowReason fault) {
        malformed++;
        List<String> fields = at.isText() ? at.fields() : null;
        boolean mayBeNote = fields != null && !fields.isEmpty() && CsvFooter.fillsFirstCellAlone(fields);
        if (!reject && firstFault == null) {
            firstFault = MillraceException.failure(rows.file().name() + ":" + at.line() + ": " + fault.reason() + ": "
                    + TextRecordReader.excerpt(at.text()) + ". " + fault.remedy() + FileInspection.SET_ASIDE);
        }
        if (fields != null && mayBeNote) {
            footer.possibleNote(at.line(), fields.get(0), tally(0).forms, tally(0).declared);
        } else {
            footer.endNotes();
        }
        strayQuotes = at.hasStrayQuotes();
        if (!mayBeNote && !strayQuotes) {
            failOnMalformedRow();
        }
    }

    /** Fails if a row was malformed, unless such rows are rejected. */
    void failOnMalformedRow() {
        if (firstFault != null) {
            throw firstFault;
        }
    }

    @Override
    public void passedOver(TextRecordReader at) {
        passedOver.add(at);
    }

    @Override
    public void emptyRow() {
        passedOver.addEmptyRow();
        footer.emptyRow();
    }

    @Override
    public void header() {
        passedOver.endRange();
        footer.row(0, List.of());
    }

    long wellFormed() {
        return wellFormed;
    }

    long malformed() {
        return malformed;
    }

    boolean hasStrayQuotes() {
        return strayQuotes;
    }

    CsvFooter footer() {
        return footer;
    }

    SkippedLines linesPassedOver() {
        return passedOver.build();
    }

    /** Whether a column is declared to hold numbers or times, or holds nothing else. */
    boolean hasNumbersOrTimes(int column) {
        Tally tally = tally(column);
        SqlType type = tally.declared == null ? ValueForm.typeOf(tally.forms) : tally.declared.type(false);
        return type.isNumber() || type.isTemporal();
    }

    List<FileFacts.FileColumn> columns(List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new FileFacts.FileColumn(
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
