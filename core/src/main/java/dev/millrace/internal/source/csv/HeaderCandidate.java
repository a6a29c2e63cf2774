package dev.millrace.internal.source.csv;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The table that a file would hold if one of its first rows were the header.
 *
 * @param index the position of that row in the sample
 */
record HeaderCandidate(CsvSample sample, int index) {
    /** More rows than this that fill most of their cells are a table, not titles. */
    private static final int MAX_WIDE_TITLES = 3;

    CsvSample.Row header() {
        return sample.rows().get(index);
    }

    List<CsvSample.Row> body() {
        return sample.rows().subList(index + 1, sample.rows().size());
    }

    int width() {
        return header().cells().size();
    }

    /** Its width, less the columns at the end that have neither a name nor a value. */
    int namedWidth() {
        int namedWidth = width();
        while (namedWidth > 1 && isEmpty(namedWidth - 1)) {
            namedWidth--;
        }
        return namedWidth;
    }

    /** Its width, and one more if every row but the header ends in a delimiter, as in some banks' statements. */
    int maxWidth() {
        boolean rowsEndInDelimiter = body().size() > 1
                && body().stream().allMatch(row -> row.cells().size() == width() + 1)
                && isEmpty(width())
                && hasWordAboveValue();
        return width() + (rowsEndInDelimiter ? 1 : 0);
    }

    private boolean isEmpty(int column) {
        return header().isBlank(column) && body().stream().allMatch(row -> row.isBlank(column));
    }

    /** The number of its rows that are as wide as the header, with or without any empty columns at the end. */
    long fittingRows() {
        int min = namedWidth();
        int max = maxWidth();
        return body().stream()
                .filter(row -> row.cells().size() >= min && row.cells().size() <= max)
                .count();
    }

    /** The share of its rows that fit. */
    double fitRatio() {
        return body().isEmpty() ? 1 : (double) fittingRows() / body().size();
    }

    boolean isHeader() {
        return width() > 1
                && (isNamed() || isPartlyNamed())
                && (index == 0 || followsOnlyTitles() || followsPaddedTitles())
                && !isComment();
    }

    /** Whether a header further down is to be preferred. */
    boolean mayBeTitle() {
        return header().filled() < namedWidth() && !hasWordAboveValue();
    }

    /** Whether the header has a word right above a number, a time or a boolean. */
    boolean hasWordAboveValue() {
        return !body().isEmpty()
                && header().mayBeNames()
                && IntStream.range(0, width())
                        .anyMatch(i -> header().isWord(i) && body().get(0).isValue(i));
    }

    /** One name may be missing, as R and pandas leave that of the row names, but a title fills only its first cell. */
    private boolean isNamed() {
        return header().filled() >= namedWidth() - 1 && (header().filled() > 1 || header().isBlank(0));
    }

    /** More may be missing above a row that is clearly data, unless the empty cells could be a title's padding. */
    private boolean isPartlyNamed() {
        return !header().isBlank(namedWidth() - 1)
                && hasWordAboveValue()
                && !body().get(0).mayBeNames();
    }

    /** Whether a column has values, and no more words than values. */
    boolean isMostlyValues(int column) {
        long values = body().stream().filter(row -> row.isValue(column)).count();
        return values > 0
                && body().stream().filter(row -> row.hasLetters(column)).count() <= values;
    }

    /** Whether it is all words above a column that is not text, and each row above it ends in empty cells. */
    private boolean followsPaddedTitles() {
        int namedWidth = namedWidth();
        return titles().allMatch(title ->
                        title.width() >= namedWidth && title.header().isBlank(namedWidth - 1))
                && titles().filter(title -> title.header().filled() > 1).count() <= MAX_WIDE_TITLES
                && IntStream.range(0, namedWidth).allMatch(i -> header().isWord(i) || (i == 0 && header().isBlank(0)))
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
        int maxFilled = header().followsGap() ? Math.max(2, namedWidth() / 2) : namedWidth() / 2;
        boolean mayBeLastRow = index > 2 && body().isEmpty() && !header().startsWithHash();
        return !mayBeLastRow
                && header().mayBeNames()
                && titles().map(HeaderCandidate::header).allMatch(row -> row.filled() <= maxFilled && !row.isValue(0))
                && (hasWordAboveValue()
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
        return sample.candidates().limit(index).filter(above -> !above.header().startsWithHash());
    }

    /** Whether the row is a comment. A header may start with # too, and so may every row, as with colours or hashtags. */
    boolean isComment() {
        if (!header().startsWithHash() || body().isEmpty()) {
            return false;
        }
        HeaderCandidate next = new HeaderCandidate(sample, index + 1);
        if (next.header().startsWithHash()) {
            return next.hasWordAboveValue()
                    || (next.header().mayBeNames() && !next.body().stream().allMatch(CsvSample.Row::startsWithHash));
        }
        // Under #id,size a row such as a,big would stand out too.
        boolean namesNextRow = width() == next.width() && !header().text().startsWith("# ");
        return next.hasWordAboveValue() && !namesNextRow;
    }
}
