package dev.millrace.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.millrace.duck.QueryException;
import dev.millrace.error.MillraceException;
import dev.millrace.sql.DataFile;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.task.Workbench;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A comma-separated file. DuckDB reads its rows; this reads its header, and finds the line of a row for a message. */
record CsvFile(DataFile file, boolean gzipped) implements Serializable {
    static final String MALFORMED = Sql.RESERVED + "malformed";

    private static final String SCANS = Sql.RESERVED + "scans";
    private static final Pattern DUCKDB_LINE = Pattern.compile("CSV Error on Line: (\\d+)");

    /** @param linesAbove the empty lines before it */
    record Header(List<String> names, long linesAbove) {}

    Header header() {
        CsvRecord first = read(true, records -> records.findFirst())
                .orElseThrow(() -> MillraceException.failure(
                        file.name() + " is empty: it has no header. Restore it, or remove it."));
        String line = String.join(",", first.getFields());
        String place = file.name() + ":" + first.getStartingLineNumber() + ": ";
        if (line.contains("\uFFFD") || line.contains("\0")) {
            throw notUtf8(place);
        }
        if (first.getFieldCount() == 1 && line.matches("(?s).*[;\t|].*")) {
            throw MillraceException.failure(
                    place + "the header '" + line
                            + "' is not separated by commas, and this version of Millrace reads no other separator. Save the file with commas.");
        }
        List<String> names = IntStream.range(0, first.getFieldCount())
                .mapToObj(
                        i -> (i == 0 ? first.getField(0).replaceFirst("^#(?=\\s*\\S)", "") : first.getField(i)).strip())
                .toList();
        if (line.contains("\n")
                && read(true, records -> records.skip(1).findFirst()).isEmpty()) {
            throw MillraceException.failure(place + "the header has a quote that is never closed. Correct it.");
        }
        if (names.stream().filter(String::isEmpty).count() > 1) {
            throw MillraceException.failure(place + "the header '" + line
                    + "' has columns with no name. Name them, or remove any title above the header.");
        }
        return new Header(names, first.getStartingLineNumber() - 1);
    }

    /** DuckDB ignores a gzip file's checksum, so it would read damaged bytes as data. */
    void checkIntact() {
        try (InputStream raw = Files.newInputStream(file.path())) {
            if (gzipped) {
                new GZIPInputStream(raw, 1 << 16).transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException e) {
            throw MillraceException.failure(
                    file.name() + " is damaged: " + e.getMessage() + ". Replace it with a complete copy.");
        }
    }

    /**
     * Every row as text, in the columns c0, c1 and so on. Nothing is left to DuckDB's sniffer.
     *
     * @param setAside whether the rows that cannot be split into cells go to the table {@link #MALFORMED}, rather than
     *     failing the query. DuckDB's plain {@code ignore_errors} would lose good rows after a stray quote.
     */
    Query rows(int width, long linesAbove, boolean setAside) {
        return Query.of(
                "SELECT * FROM read_csv({}, auto_detect = false, header = true, skip = {}, delim = ',', quote = '\"', escape = '\"',"
                        + " strict_mode = true, hive_partitioning = false, buffer_size = 8000000, compression = '{}', columns = {}{})",
                file,
                linesAbove,
                gzipped ? "gzip" : "none",
                IntStream.range(0, width).mapToObj(i -> "c" + i + ": 'VARCHAR'").collect(joining(", ", "{", "}")),
                setAside
                        ? ", store_rejects = true, rejects_table = '" + MALFORMED + "', rejects_scan = '" + SCANS + "'"
                        : "");
    }

    /** Must be called by a task that sets rows aside. */
    static void dropRejectsAtEnd(Workbench bench) {
        bench.dropAtEnd(MALFORMED);
        bench.dropAtEnd(SCANS);
    }

    /** Fails unless a second parser finds as many rows, so that no stray quote has made DuckDB lose some unnoticed. */
    void checkRowCount(long rows, Header header) {
        long found = read(header.names().size() > 1, records -> Optional.of(records.count()))
                        .orElseThrow()
                - 1
                - (header.names().size() > 1 ? 0 : header.linesAbove());
        if (found != rows) {
            throw MillraceException.failure(file.name()
                    + " has quotes that leave it unclear where its rows end, so its bad rows cannot be set aside."
                    + " Run without 'bad_rows' to find the first of them, and correct it.");
        }
    }

    /**
     * The lines on which some rows start: first the malformed ones, then the others. Both arrays ascend.
     *
     * @param malformed rows by DuckDB's count of lines, in which a quoted value never spans two
     * @param rows the numbers from 0 of rows that DuckDB gave, which leaves out empty lines unless there is a lone column
     */
    long[] linesOf(long[] malformed, long[] rows, Header header) {
        long[] lines = LongStream.concat(
                        LongStream.of(malformed), LongStream.of(rows).map(row -> row + 2))
                .toArray();
        read(false, records -> {
            Iterator<CsvRecord> next = records.iterator();
            int malformedFound = 0;
            int rowsFound = 0;
            for (long counted = 1, row = 0; malformedFound + rowsFound < lines.length && next.hasNext(); counted++) {
                CsvRecord record = next.next();
                boolean skipped = counted <= header.linesAbove() + 1
                        || (header.names().size() > 1 && record.getFields().equals(List.of("")));
                if (malformedFound < malformed.length && malformed[malformedFound] == counted) {
                    lines[malformedFound++] = record.getStartingLineNumber();
                } else if (!skipped) {
                    if (rowsFound < rows.length && rows[rowsFound] == row) {
                        lines[malformed.length + rowsFound++] = record.getStartingLineNumber();
                    }
                    row++;
                }
            }
            return Optional.empty();
        });
        return lines;
    }

    /** Says in the user's terms why DuckDB could not read the file. */
    MillraceException explain(QueryException fault, Header header) {
        Matcher line = DUCKDB_LINE.matcher(fault.full());
        if (fault.full().contains("state machine reached an invalid state")) {
            return MillraceException.failure(
                    file.name()
                            + " mixes line endings, or has a carriage return outside quotes. Save it with one kind of line ending.");
        }
        if (!line.find()) {
            return MillraceException.failure(
                    file.name() + " cannot be read as CSV: " + fault.getMessage() + ". Check that it is complete.");
        }
        long actual = linesOf(new long[] {Long.parseLong(line.group(1))}, new long[0], header)[0];
        String place = file.name() + ":" + actual + ": ";
        if (fault.full().contains("Invalid unicode")) {
            return notUtf8(place);
        }
        String text = fault.full()
                .lines()
                .filter(said -> said.startsWith("Original Line:"))
                .findFirst()
                .map(said -> " '"
                        + said.substring("Original Line:".length(), Math.min(said.length(), 140))
                                .strip() + "'")
                .orElse("");
        if (fault.full().contains("Expected Number of Columns")) {
            return MillraceException.failure(
                    place + "the row" + text + " does not have the "
                            + header.names().size()
                            + " values that the header names. Correct it (a value with a comma needs double quotes), or set such rows aside with 'bad_rows: reject'.");
        }
        if (fault.full().contains("Maximum line size")) {
            return MillraceException.failure(
                    place + "the row is longer than 2 MB, the limit. Look for a quote that is never closed.");
        }
        return MillraceException.failure(
                place + "the row" + text + " has a quote that is not closed, or text after a closing quote."
                        + " Correct it; a quote inside a quoted value is written twice.");
    }

    private static MillraceException notUtf8(String place) {
        return MillraceException.failure(
                place
                        + "the text is not UTF-8, the only encoding that this version of Millrace reads. Save the file as UTF-8.");
    }

    private <T> Optional<T> read(boolean skipEmptyLines, Function<Stream<CsvRecord>, Optional<T>> pick) {
        try (InputStream raw = Files.newInputStream(file.path());
                Reader text = new InputStreamReader(gzipped ? new GZIPInputStream(raw) : raw, UTF_8);
                CsvReader<CsvRecord> reader = CsvReader.builder()
                        .skipEmptyLines(skipEmptyLines)
                        .allowExtraFields(true)
                        .allowMissingFields(true)
                        .allowExtraCharsAfterClosingQuote(true)
                        .ofCsvRecord(withoutByteOrderMark(text))) {
            return pick.apply(reader.stream());
        } catch (IOException | UncheckedIOException | CsvParseException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw MillraceException.failure(file.name() + " cannot be read: " + cause.getMessage()
                    + ". Check that it is a complete " + (gzipped ? "gzip" : "CSV") + " file.");
        }
    }

    private static Reader withoutByteOrderMark(Reader text) throws IOException {
        BufferedReader reader = new BufferedReader(text);
        reader.mark(1);
        if (reader.read() != '\uFEFF') {
            reader.reset();
        }
        return reader;
    }
}
