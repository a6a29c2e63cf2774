package dev.millrace.internal.source.format;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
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
import org.jspecify.annotations.Nullable;

/** Counts the rows of a text file, and collects the lexical forms of all its values, which decide the types of its columns. */
public final class TypeInference implements TextRows.Visitor {
    private static final int MAX_EXAMPLE_LENGTH = 40;
    private static final int MIN_ROWS = 100;
    private static final int AMBIGUOUS_FORMS =
            LexicalForm.EITHER_FIRST.bit() | LexicalForm.POINT_OR_THOUSAND.bit() | LexicalForm.COMMA_OR_THOUSAND.bit();
    private static final int MAY_BE_TEXT = LexicalForm.TEXT.bit()
            | LexicalForm.DOUBTFUL.bit()
            | LexicalForm.UNUSUAL.bit()
            | LexicalForm.CODE.bit()
            | LexicalForm.BRACKETED.bit();

    private static final class ColumnStats {
        final @Nullable StrictCast declared;
        final List<String> currencies = new ArrayList<>();
        boolean needsMoreValues;
        int forms;
        /** How many more values than words there are, among those that were looked at. */
        long valuesOverWords;

        String textExample = "";
        FileMetadata.@Nullable Example ambiguity;

        ColumnStats(@Nullable StrictCast declared) {
            this.declared = declared;
            needsMoreValues = declared == null || declared.takesAnyFormat();
        }
    }

    private final TextRows rows;
    private final ReadOptions options;
    private final MissingValues missing;
    private final LongPredicate isCounted;
    private final List<ColumnStats> columnStats = new ArrayList<>();
    private final SkippedLines.Builder skipped = new SkippedLines.Builder();

    private long wellFormed;
    private long malformed;
    private long lastLine;

    /** The failure for the first malformed row. It is kept until the row is known to be data. */
    private @Nullable MillraceException firstFault;

    public TypeInference(TextRows rows, ReadOptions options) {
        this(rows, options, row -> true);
    }

    /** @param isCounted whether a well-formed row, by its number from 0, has a say in the types */
    TypeInference(TextRows rows, ReadOptions options, LongPredicate isCounted) {
        this.rows = rows;
        this.options = options;
        this.missing = options.missing();
        this.isCounted = isCounted;
    }

    @Override
    public void row(LineReader at, List<@Nullable String> cells) {
        lastLine = at.line();
        skipped.endRange();
        if (!isCounted.test(wellFormed++)) {
            return;
        }
        for (int i = 0; i < cells.size(); i++) {
            ColumnStats stats = stats(i);
            String cell = cells.get(i);
            if (stats.needsMoreValues && cell != null && !missing.isMissing(cell)) {
                int forms = rows.forms(i, cell);
                if ((forms & ~stats.forms) != 0) {
                    add(stats, forms, cell);
                }
                if (LexicalForm.CURRENCY.in(forms) && stats.currencies.size() < 2) {
                    addCurrency(stats, LexicalForm.trim(cell));
                }
                stats.valuesOverWords += LexicalForm.TEXT.in(forms) ? -1 : LexicalForm.PLACEHOLDER.in(forms) ? 0 : 1;
                // One word makes a column text. In one that is declared, it only makes a bad row.
                stats.needsMoreValues =
                        stats.declared != null || !LexicalForm.TEXT.in(stats.forms) || wellFormed < MIN_ROWS;
            }
        }
    }

    private ColumnStats stats(int column) {
        while (columnStats.size() <= column) {
            columnStats.add(new ColumnStats(options.declaredType(rows.name(columnStats.size()))));
        }
        return columnStats.get(column);
    }

    private void add(ColumnStats stats, int forms, String cell) {
        String text = LexicalForm.trim(cell);
        String example = text.substring(0, Math.min(MAX_EXAMPLE_LENGTH, text.length()));
        if ((forms & AMBIGUOUS_FORMS) != 0 && stats.ambiguity == null) {
            stats.ambiguity = new FileMetadata.Example(lastLine, example);
        }
        if ((forms & MAY_BE_TEXT & ~stats.forms) != 0 && !LexicalForm.TEXT.in(stats.forms)) {
            stats.textExample = example;
        }
        stats.forms |= forms;
    }

    private static void addCurrency(ColumnStats stats, String amount) {
        String sign = CurrencyAmount.of(amount).orElseThrow().currency();
        if (!stats.currencies.contains(sign)) {
            stats.currencies.add(sign);
            if (stats.currencies.size() > 1 && !LexicalForm.TEXT.in(stats.forms)) {
                stats.textExample = amount;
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
    public void skipped(LineReader at) {
        skipped.add(at);
    }

    @Override
    public void emptyRow() {
        skipped.addEmptyRow();
    }

    @Override
    public void header() {
        skipped.endRange();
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
        return stats(column).forms;
    }

    public @Nullable StrictCast declaredType(int column) {
        return stats(column).declared;
    }

    SkippedLines skippedLines() {
        return skipped.build();
    }

    /** Whether a column is declared to hold numbers or times, or holds nothing else. */
    public boolean hasNumbersOrTimes(int column) {
        ColumnStats stats = stats(column);
        SqlType type = stats.declared == null ? LexicalForm.typeOf(stats.forms) : stats.declared.type(false);
        return type.isNumber() || type.isTemporal();
    }

    List<FileMetadata.FileColumn> columns(List<String> names) {
        return Lists.indexed(
                names.size(),
                i -> new FileMetadata.FileColumn(
                        names.get(i),
                        SqlType.TEXT,
                        stats(i).forms,
                        stats(i).textExample,
                        stats(i).valuesOverWords > 0,
                        stats(i).ambiguity,
                        List.copyOf(stats(i).currencies),
                        ValueFormat.PLAIN));
    }
}
