package dev.millrace.read;

import dev.millrace.error.MillraceException;
import dev.millrace.sql.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * A comma-separated file, checked row by row before DuckDB reads it.
 *
 * <p>DuckDB alone is not enough. It ignores gzip's checksum and extra empty values, miscounts lines, and can drop the
 * rest of a file without a word if a buffer starts on a malformed row. So it is given only files that are well formed.
 */
record CsvFile(DataFile file, boolean gzipped) {
    /**
     * What a reading of the whole file found.
     *
     * @param malformed the rows that cannot be split into the header's columns
     */
    record Census(
            List<String> names,
            long rows,
            long malformed,
            long linesAbove,
            boolean mixesEndings,
            boolean valuesSpanLines) {}

    /** Takes each row after the header. */
    interface Visitor {
        /** The fault says why the row is malformed, or is the empty string. */
        void row(CsvRecords row, String fault) throws IOException;
    }

    /** Reads the whole file. */
    Census read(Visitor visitor) {
        try (InputStream raw = Files.newInputStream(file.path());
                InputStream bytes = gzipped ? new GZIPInputStream(raw, 1 << 16) : raw) {
            return read(new CsvRecords(bytes), visitor);
        } catch (IOException | UncheckedIOException e) {
            throw MillraceException.failure(file.name() + " cannot be read: "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Check that it is a complete "
                    + (gzipped ? "gzip" : "CSV") + " file.");
        }
    }

    private Census read(CsvRecords records, Visitor visitor) throws IOException {
        Set<Integer> endings = new HashSet<>();
        do {
            if (!records.next()) {
                throw MillraceException.failure(file.name() + " is empty: it has no header. Restore it, or remove it.");
            }
            endings.add(records.ending());
        } while (records.length() == 0);
        long linesAbove = records.line() - 1;
        List<String> names = names(records);
        boolean spanLines = records.spansLines();
        long rows = 0;
        long malformed = 0;
        while (records.next()) {
            endings.add(records.ending());
            // In a lone column, an empty line is a null.
            if (records.length() > 0 || names.size() == 1) {
                String fault = fault(records, names.size());
                visitor.row(records, fault);
                spanLines |= records.spansLines();
                rows += fault.isEmpty() ? 1 : 0;
                malformed += fault.isEmpty() ? 0 : 1;
            }
        }
        return new Census(names, rows, malformed, linesAbove, endings.size() > 1, spanLines);
    }

    private static String fault(CsvRecords row, int width) {
        if (!row.isText()) {
            return "the text is not UTF-8";
        }
        int found = row.fields().map(List::size).orElse(-1);
        if (found < 0) {
            return row.length() > CsvRecords.LONGEST
                    ? "the row has more than 2 million characters"
                    : "a quote is never closed, or has text after it";
        }
        return found == width
                ? ""
                : "the row has " + (found > width ? "more" : "fewer") + " than the " + width
                        + " values that the header names";
    }

    private List<String> names(CsvRecords header) {
        String place = file.name() + ":" + header.line() + ": ";
        if (!header.isText()) {
            throw MillraceException.failure(
                    place
                            + "the text is not UTF-8, the only encoding that this version of Millrace reads. Save the file as UTF-8.");
        }
        List<String> fields = header.fields()
                .orElseThrow(() -> MillraceException.failure(place + "the header " + excerpt(header)
                        + " has a quote that is never closed, or is not separated by commas. Correct it."));
        if (fields.size() == 1 && header.text().matches("(?s).*[;\t|].*")) {
            throw MillraceException.failure(
                    place + "the header " + excerpt(header)
                            + " is not separated by commas, and this version of Millrace reads no other separator. Save the file with commas.");
        }
        List<String> names = IntStream.range(0, fields.size())
                .mapToObj(i -> (i == 0 ? fields.get(0).replaceFirst("^#(?=\\s*\\S)", "") : fields.get(i)).strip())
                .toList();
        if (names.stream().filter(String::isEmpty).count() > 1) {
            throw MillraceException.failure(place + "the header " + excerpt(header)
                    + " has columns with no name. Name them, or remove any title above the header.");
        }
        // R and pandas leave the column of row names unnamed.
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i).isEmpty() ? "column" + (i + 1) : names.get(i))
                .toList();
    }

    static String excerpt(CsvRecords row) {
        String text = row.text().lines().findFirst().orElse("");
        return "'" + (text.length() > 120 ? text.substring(0, 120) + "..." : text) + "'";
    }
}
