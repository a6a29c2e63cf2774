package dev.millrace.internal.source;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The records of a text file, each with its line and its text as written.
 *
 * <p>A record whose quotes are broken is only its first line, and reading starts afresh on the next. One stray quote
 * therefore never swallows the rows after it. Most TSV is written with no regard for quotes, so there two stray ones do not
 * either: lines that each have the header's tabs are rows of their own.
 */
final class TextRecordReader {
    /** The most characters in a record. */
    static final int LONGEST = 2_000_000;

    /** A line of its own after the text. If it turns up inside a value, a quote was never closed. */
    private static final char END = '\uFFFE';

    /** Gives the values of one record after another, from some point in the text. */
    private interface Parser {
        Supplier<@Nullable List<String>> parse(Reader rest);
    }

    private final Reader source;
    private final Parser parser;
    private final @Nullable CsvDialect dialect;
    private char[] text = new char[1 << 16];
    private int start;
    private int end;
    private int fed;
    private int filled;
    private boolean exhausted;
    private long line = 1;
    private long nextLine = 1;
    private boolean quoted;
    private boolean undecodable;
    private boolean strayQuotes;
    private int endings;
    private @Nullable List<String> fields;
    private Supplier<@Nullable List<String>> parsed;

    TextRecordReader(Reader source, CsvDialect dialect) throws IOException {
        this(source, dialect, rest -> {
            if (!dialect.isStandard()) {
                return new CsvSplitter(rest, dialect, 1 << 13)::next;
            }
            Iterator<CsvRecord> records = CsvReader.builder()
                    .fieldSeparator(dialect.delimiter())
                    .trimWhitespacesAroundQuotes(dialect.padded())
                    .skipEmptyLines(false)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .maxBufferSize(2 * LONGEST)
                    .ofCsvRecord(rest)
                    .iterator();
            return () -> records.next().getFields();
        });
    }

    /** Each line is a record, which has only its text. */
    static TextRecordReader ofLines(Reader source) throws IOException {
        return new TextRecordReader(source, null, rest -> List::of);
    }

    private TextRecordReader(Reader source, @Nullable CsvDialect dialect, Parser parser) throws IOException {
        this.parser = parser;
        this.source = source;
        this.dialect = dialect;
        end = fill() && text[0] == '\uFEFF' ? 1 : 0;
        this.parsed = parseFromEnd();
    }

    /** Passes over the first lines, whatever is in them, and returns whether that could mislead another reader. */
    boolean skipLines(long count, Runnable atEach) throws IOException {
        for (long i = 0; i < count && !isAtEnd(); i++) {
            start = end;
            line = nextLine;
            passLine();
            endings |= 1 << ending();
            atEach.run();
        }
        parsed = parseFromEnd();
        return quoted || undecodable;
    }

    /** Moves to the next record, if there is one. */
    boolean next() throws IOException {
        start = end;
        line = nextLine;
        quoted = false;
        undecodable = false;
        try {
            fields = parsed.get();
        } catch (CsvParseException brokenQuotes) {
            fields = null;
        }
        if (isAtEnd()) {
            return false;
        }
        passLine();
        int moreLines = fields == null || !(quoted || (dialect != null && dialect.backslashes()))
                ? 0
                : fields.stream().mapToInt(TextRecordReader::lineBreaks).sum();
        if (fields != null && moreLines > 0 && fields.get(fields.size() - 1).endsWith(String.valueOf(END))) {
            fields = null;
        }
        if (quoted && dialect != null && dialect.quotes() && dialect.tabs() >= 0) {
            passTabbedLines(moreLines, dialect);
        } else {
            passLines(moreLines);
        }
        endings |= 1 << ending();
        return true;
    }

    /** Passes the lines of a record after its first, unless its quotes are broken. */
    private void passLines(int count) throws IOException {
        if (fields == null) {
            parsed = parseFromEnd();
        }
        for (int i = 0; fields != null && i < count; i++) {
            passLine();
        }
    }

    /** Does the same in TSV, where a first line with the header's tabs may turn out to be the whole record. */
    private void passTabbedLines(int count, CsvDialect tabbed) throws IOException {
        if (fields != null && count == 0 && fields.size() > tabbed.tabs()) {
            return;
        }
        String first = text();
        int firstLength = end - start;
        boolean isFirstUndecodable = undecodable;
        passLines(count);
        if (tabbed.hasHeadersTabs(first)
                && text().lines().allMatch(each -> each.isEmpty() || tabbed.hasHeadersTabs(each))) {
            end = start + firstLength;
            nextLine = line + 1;
            undecodable = isFirstUndecodable;
            strayQuotes = true;
            fields = CsvSplitter.atEveryTab(first, tabbed);
            parsed = parseFromEnd();
        }
    }

    private boolean isAtEnd() throws IOException {
        return (end == filled && !fill()) || (exhausted && end == filled - 1);
    }

    long line() {
        return line;
    }

    long lastLine() {
        return nextLine - 1;
    }

    /** Whether a line of TSV so far has been split in spite of its quotes. */
    boolean hasStrayQuotes() {
        return strayQuotes;
    }

    /** Gives the record the line that it has in the file from which this text was made. */
    void setLine(long lineInFile) {
        line = lineInFile;
    }

    /** The values, unless the quotes are broken or the record is too long. */
    @Nullable
    List<String> fields() {
        return isTooLong() ? null : fields;
    }

    boolean isTooLong() {
        return end - start > LONGEST;
    }

    boolean mixesEndings() {
        return Integer.bitCount(endings) > 1;
    }

    boolean isText() {
        return !undecodable;
    }

    boolean spansLines() {
        return nextLine - line > 1;
    }

    /** 1 for a line feed, 2 for a carriage return, and 3 for both. */
    private int ending() {
        return text[end - 1] == '\r' ? 2 : end - start > 1 && text[end - 2] == '\r' ? 3 : 1;
    }

    int length() {
        return end - start - (ending() == 3 ? 2 : 1);
    }

    /** The record as it is written, without the line ending. */
    String text() {
        return new String(text, start, length()).replace(TextFile.NOT_TEXT, '\uFFFD');
    }

    /** The start of a record's text, in quotes. */
    static String excerpt(String record) {
        String text = record.lines().findFirst().orElse("");
        return "'" + (text.length() > 120 ? text.substring(0, 120) + "..." : text) + "'";
    }

    private void passLine() throws IOException {
        for (char last = 0; last != '\n' && last != '\r' && (end < filled || fill()); ) {
            last = text[end++];
            quoted |= last == '"';
            undecodable |= last == TextFile.NOT_TEXT || last == 0;
        }
        if (text[end - 1] == '\r' && (end < filled || fill()) && text[end] == '\n') {
            end++;
        }
        nextLine++;
    }

    private static int lineBreaks(String value) {
        int breaks = 0;
        for (int i = 0; i < value.length(); i++) {
            breaks += value.charAt(i) == '\r' || (value.charAt(i) == '\n' && (i == 0 || value.charAt(i - 1) != '\r'))
                    ? 1
                    : 0;
        }
        return breaks;
    }

    private Supplier<@Nullable List<String>> parseFromEnd() {
        fed = end;
        Reader rest = new Reader() {
            @Override
            public int read(char[] into, int offset, int length) throws IOException {
                if (fed == filled && !fill()) {
                    return -1;
                }
                int count = Math.min(length, filled - fed);
                System.arraycopy(text, fed, into, offset, count);
                fed += count;
                return count;
            }

            @Override
            public void close() {}
        };
        return parser.parse(rest);
    }

    /** Reads more text, keeping the current record and all after it. */
    private boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        char last = filled == 0 ? '\n' : text[filled - 1];
        if (filled - start > 8 * LONGEST) {
            throw new IOException("line " + line + " has more than " + 8 * LONGEST + " characters");
        }
        if (text.length - filled < 1 << 13) {
            char[] room = filled - start > text.length / 2 ? new char[2 * text.length] : text;
            System.arraycopy(text, start, room, 0, filled - start);
            text = room;
            end -= start;
            fed -= start;
            filled -= start;
            start = 0;
        }
        int count = source.read(text, filled, text.length - filled);
        if (count >= 0) {
            filled += count;
            return true;
        }
        exhausted = true;
        if (last != '\n' && last != '\r') {
            text[filled++] = '\n';
        }
        text[filled++] = END;
        return true;
    }
}
