package dev.millrace.internal.source.csv;

import java.io.Serializable;

/**
 * How a delimited file marks off its values.
 *
 * @param padded whether a space follows each delimiter
 * @param quotes whether double quotes may enclose a value
 * @param backslashes whether a backslash escapes the character after it
 * @param tabs the header's number of tabs, if a line with as many is a row whatever its quotes say; otherwise -1
 */
record CsvDialect(char delimiter, boolean padded, boolean quotes, boolean backslashes, int tabs)
        implements Serializable {
    /** Whether quotes are as RFC 4180 has them, which is how FastCSV and DuckDB read them. */
    boolean isStandard() {
        return quotes && !backslashes;
    }

    CsvDialect withoutQuotes() {
        return new CsvDialect(delimiter, padded, false, backslashes, tabs);
    }

    CsvDialect withStrictQuotes() {
        return new CsvDialect(delimiter, padded, quotes, backslashes, -1);
    }

    CsvDialect withHeaderOf(int width) {
        return new CsvDialect(delimiter, padded, quotes, backslashes, delimiter == '\t' ? width - 1 : -1);
    }

    /** Whether a line of TSV is a whole row if its quotes are ignored. One more tab may end it. */
    boolean hasHeadersTabs(String line) {
        int found = tabsIn(line);
        return found == tabs || (found == tabs + 1 && line.endsWith("\t"));
    }

    static int tabsIn(String line) {
        return (int) line.chars().filter(letter -> letter == '\t').count();
    }
}
