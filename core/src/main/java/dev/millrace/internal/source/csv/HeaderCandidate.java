package dev.millrace.internal.source.csv;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The table that a file would hold if one row of its head were the header.
 *
 * @param index that row's place in the head
 */
record HeaderCandidate(CsvSample head, int index) {
    /** More rows than this that fill most of their cells are a table, not titles. */
    private static final int MAX_WIDE_TITLES = 3;

    CsvSample.Row header() {
        return head.rows().get(index);
    }

    List<CsvSample.Row> body() {
        return head.rows().subList(index + 1, head.rows().size());
    }

    int width() {
        return header().cells().size();
    }

    /** Its width, less the columns at the end that have neither a name nor a value. */
    int named() {
        int named = width();
        while (named > 1 && isEmpty(named - 1)) {
            named--;
        }
        return named;
    }

    /** Its width, and one more if every row but the header ends in a delimiter, as in some banks' statements. */
    int widest() {
        boolean rowsEndInDelimiter = body().size() > 1
                && body().stream().allMatch(row -> row.cells().size() == width() + 1)
                && isEmpty(width())
                && standsOut();
        return width() + (rowsEndInDelimiter ? 1 : 0);
    }

    private boolean isEmpty(int column) {
        return header().isBlank(column) && body().stream().allMatch(row -> row.isBlank(column));
    }

    /** How many of its rows are as wide as the header, with or without any empty columns at the end. */
    long fitting() {
        int least = named();
        int most = widest();
        return body().stream()
                .filter(row -> row.cells().size() >= least && row.cells().size() <= most)
                .count();
    }

    /** The share of its rows that fit. */
    double fit() {
        return body().isEmpty() ? 1 : (double) fitting() / body().size();
    }

    boolean isHeader() {
        return width() > 1
                && (isNamed() || isPartlyNamed())
                && (index == 0 || followsOnlyTitles() || followsPaddedTitles())
                && !isRemark();
    }

    /** Whether a header further down is to be preferred. */
    boolean mayBeTitle() {
        return header().filled() < named() && !standsOut();
    }

    /** Whether the header has a word right above a number, a time or a boolean. */
    boolean standsOut() {
        return !body().isEmpty()
                && header().mayBeNames()
                && IntStream.range(0, width())
                        .anyMatch(i -> header().isWord(i) && body().get(0).isValue(i));
    }

    /** One name may be missing, as R and pandas leave that of the row names, but a title fills only its first cell. */
    private boolean isNamed() {
        return header().filled() >= named() - 1 && (header().filled() > 1 || header().isBlank(0));
    }

    /** More may be missing above a row that is clearly data, unless the empty cells could be a title's padding. */
    private boolean isPartlyNamed() {
        return !header().isBlank(named() - 1) && standsOut() && !body().get(0).mayBeNames();
    }

    /** Whether a column has values, and no more words than values. */
    boolean isMostlyValues(int column) {
        long values = body().stream().filter(row -> row.isValue(column)).count();
        return values > 0
                && body().stream().filter(row -> row.hasLetters(column)).count() <= values;
    }

    /** Whether it is all words above a column that is not text, and each row above it ends in empty cells. */
    private boolean followsPaddedTitles() {
        int named = named();
        return titles().allMatch(title ->
                        title.width() >= named && title.header().isBlank(named - 1))
                && titles().filter(title -> title.header().filled() > 1).count() <= MAX_WIDE_TITLES
                && IntStream.range(0, named).allMatch(i -> header().isWord(i) || (i == 0 && header().isBlank(0)))
                && hasColumnOfValues();
    }

    /** Whether a word heads a column that is not text. A row of units and notes have no say. */
    private boolean hasColumnOfValues() {
        List<CsvSample.Row> rows = body().stream()
                .skip(UnitsRow.of(this).isPresent() ? 1 : 0)
                .filter(row -> row.isValue(0) || !CsvFooter.fillsFirstCellAlone(row.cells()))
                .toList();
        return IntStream.range(0, width())
                .anyMatch(i -> header().isWord(i)
                        && rows.stream().anyMatch(row -> row.isValue(i))
                        && rows.stream().noneMatch(row -> row.hasLetters(i)));
    }

    /** Whether what is above it can be told from a header and rows of its own. */
    private boolean followsOnlyTitles() {
        int mostFilled = header().followsGap() ? Math.max(2, named() / 2) : named() / 2;
        boolean mayBeLastRow = index > 2 && body().isEmpty() && !header().startsWithHash();
        return !mayBeLastRow
                && header().mayBeNames()
                && titles().map(HeaderCandidate::header).allMatch(row -> row.filled() <= mostFilled && !row.isValue(0))
                && (standsOut()
                        || header().followsGap()
                        || (titles().allMatch(title -> title.width() < width()) && hasColumnOfValues())
                        // A spreadsheet pads its titles with empty cells.
                        || titles().allMatch(title -> title.width() == width() && title.cannotBeHeader()));
    }

    /** Above nothing but text, two words are a header that lacks some names. */
    private boolean cannotBeHeader() {
        return !isNamed()
                && IntStream.range(0, width()).filter(header()::isWord).count() <= 1;
    }

    /** The rows above it, but for those that start with #. */
    private Stream<HeaderCandidate> titles() {
        return head.candidates().limit(index).filter(above -> !above.header().startsWithHash());
    }

    /** A header may start with #, as a remark does, and so may every row, with a colour or a tag. */
    boolean isRemark() {
        if (!header().startsWithHash() || body().isEmpty()) {
            return false;
        }
        HeaderCandidate next = new HeaderCandidate(head, index + 1);
        if (next.header().startsWithHash()) {
            return next.standsOut()
                    || (next.header().mayBeNames() && !next.body().stream().allMatch(CsvSample.Row::startsWithHash));
        }
        // Under #id,size a row such as a,big would stand out too.
        boolean namesNextRow = width() == next.width() && !header().text().startsWith("# ");
        return next.standsOut() && !namesNextRow;
    }
}
