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
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A comma-separated file. DuckDB reads its rows; this reads its header, and finds the line of a row for a message. */
record CsvFile(DataFile file, boolean gzipped) implements Serializable {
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

    /** Every row as text, in the columns c0, c1 and so on. Nothing is left to DuckDB's sniffer. */
    Query rows(int width, long linesAbove) {
        return Query.of(
                "SELECT * FROM read_csv({}, auto_detect = false, header = true, skip = {}, delim = ',', quote = '\"', escape = '\"',"
                        + " strict_mode = true, hive_partitioning = false, compression = '{}', columns = {})",
                file,
                linesAbove,
                gzipped ? "gzip" : "none",
                IntStream.range(0, width).mapToObj(i -> "c" + i + ": 'VARCHAR'").collect(joining(", ", "{", "}")));
    }

    /** The line on which a row starts, counting rows from 0 as DuckDB does: in a lone column, an empty line is a row. */
    long lineOf(long row, Header header) {
        boolean lone = header.names().size() == 1;
        return read(
                        !lone,
                        records -> records.skip(1 + row + (lone ? header.linesAbove() : 0))
                                .findFirst())
                .map(CsvRecord::getStartingLineNumber)
                .orElse(row + 2);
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
        // DuckDB counts a row as one line even if a quoted value spans several.
        long counted = Long.parseLong(line.group(1));
        long actual = read(false, records -> records.skip(counted - 1).findFirst())
                .map(CsvRecord::getStartingLineNumber)
                .orElse(counted);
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
            return MillraceException.failure(place + "the row" + text + " does not have the "
                    + header.names().size()
                    + " values that the header names. Correct it; a value that holds a comma needs double quotes.");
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

    private Optional<CsvRecord> read(boolean skipEmptyLines, Function<Stream<CsvRecord>, Optional<CsvRecord>> pick) {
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
