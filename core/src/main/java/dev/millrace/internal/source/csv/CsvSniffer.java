package dev.millrace.internal.source.csv;

import static java.util.stream.Collectors.toSet;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.source.text.BadRowReason;
import dev.millrace.internal.source.text.LineReader;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextOptions;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the delimiter and the header of a file from its first rows, as far as the user has not given them. */
record CsvSniffer(TextFile file, boolean isTsv, TextOptions options, List<List<String>> knownUnits) {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

    /** Excel reads the delimiter from such a line. */
    private static final Pattern HINT = Pattern.compile("\"?sep=([^\"])\"?");

    CsvLayout find() {
        CsvSample lines = sample(isTsv ? '\t' : ',', false, options.linesToSkip());
        if (lines.rows().isEmpty()) {
            throw MillraceException.failure(file.name() + " is empty: it has no header"
                    + (options.skip() == null
                            ? ". Restore it, or remove it."
                            : " after the lines to 'skip'. Lower that."));
        }
        CsvSample.Row first = lines.rows().get(0);
        Matcher hint = HINT.matcher(first.text());
        long skip = hint.matches() ? first.line() : options.linesToSkip();
        List<Character> delimiters = delimiters(hint, lines);
        List<CsvSample> samples = delimiters.stream()
                .filter(delimiter -> delimiter.equals(delimiters.get(0))
                        || lines.rows().stream().anyMatch(row -> row.text().indexOf(delimiter) >= 0))
                .map(delimiter -> sampleWithPadding(delimiter, skip))
                .filter(sample -> !sample.rows().isEmpty())
                .toList();
        if (samples.isEmpty()) {
            throw MillraceException.failure(file.name() + " is empty: it has no header. Restore it, or remove it.");
        }
        return layout(choose(samples));
    }

    private List<Character> delimiters(Matcher hint, CsvSample lines) {
        if (options.delimiter() != null) {
            return List.of(options.delimiter());
        }
        if (hint.matches()) {
            return List.of(hint.group(1).charAt(0));
        }
        return isTsv && !hasAnotherDelimiter(lines) ? List.of('\t') : DELIMITERS;
    }

    /** Whether a file that is named as TSV has no tabs, and clearly is a table by another delimiter. */
    private boolean hasAnotherDelimiter(CsvSample byTabs) {
        return byTabs.dialect().tabs() == 0
                && DELIMITERS.stream()
                        .flatMap(delimiter -> tableOf(sample(delimiter, false, options.linesToSkip())).stream())
                        .anyMatch(table -> table.hasWordAboveValue() && table.fitRatio() > 0.5);
    }

    private CsvSample sample(char delimiter, boolean padded, long skip) {
        int tabs = delimiter == '\t' ? file.read(text -> CsvSample.maxTabs(text, skip)) : -1;
        CsvDialect dialect = new CsvDialect(delimiter, padded, options.quotes(), options.backslashes(), tabs);
        return file.read(text -> CsvSample.read(text, dialect, skip));
    }

    /** A space after each delimiter counts as part of it, if the header has them too. */
    private CsvSample sampleWithPadding(char delimiter, long skip) {
        CsvSample sample = sample(delimiter, false, skip);
        String mark = String.valueOf(delimiter);
        if (delimiter == ' '
                || sample.rows().stream().noneMatch(row -> row.text().contains(mark + " "))) {
            return sample;
        }
        CsvSample padded = sample(delimiter, true, skip);
        String header = tableOf(padded).map(table -> table.header().text()).orElse("");
        return header.contains(mark + " ") && !header.replace(mark + " ", "").contains(mark) ? padded : sample;
    }

    private Optional<HeaderCandidate> tableOf(CsvSample sample) {
        return options.skip() == null
                ? sample.table()
                : Optional.of(sample.first()).filter(table -> table.width() > 1);
    }

    private HeaderCandidate choose(List<CsvSample> samples) {
        List<HeaderCandidate> found =
                samples.stream().flatMap(sample -> tableOf(sample).stream()).toList();
        long max = found.stream().mapToLong(HeaderCandidate::fittingRows).max().orElse(0);
        // A few rows may have another delimiter in their text.
        List<HeaderCandidate> tables = found.stream()
                .filter(table -> 2 * table.fittingRows() >= max)
                .sorted(Comparator.comparingDouble(HeaderCandidate::fitRatio)
                        .reversed()
                        .thenComparingLong(table -> table.header().line()))
                .toList();
        if (tables.isEmpty()) {
            return withoutTable(samples);
        }
        HeaderCandidate best = tables.get(0);
        if (tables.size() > 1 && !losesTo(tables.get(1), best)) {
            throw MillraceException.failure(at(best.header()) + "the header "
                    + LineReader.excerpt(best.header().text())
                    + " and its rows can be split at " + describeDelimiter(best) + " or at "
                    + describeDelimiter(tables.get(1))
                    + ". Say which with 'delimiter'.");
        }
        return best;
    }

    /**
     * Whether a rival is clearly the worse table. One that starts below a clear header is more likely its rows, and bars
     * are common inside values.
     */
    private static boolean losesTo(HeaderCandidate rival, HeaderCandidate best) {
        boolean isBelow = rival.header().line() > best.header().line();
        return rival.fitRatio() < best.fitRatio()
                || (isBelow && (best.hasWordAboveValue() || rival.sample().delimiter() == '|'));
    }

    private static String describeDelimiter(HeaderCandidate table) {
        return table.sample().delimiter() == '\t'
                ? "tabs"
                : "'" + table.sample().delimiter() + "'";
    }

    /**
     * Takes the first row that is not a comment as the header. The file has one column, or else a fault that reading it
     * will report.
     */
    private HeaderCandidate withoutTable(List<CsvSample> samples) {
        HeaderCandidate first = samples.stream()
                .map(sample -> options.skip() == null ? sample.firstBelowComments() : sample.first())
                .max(Comparator.comparingInt(HeaderCandidate::width))
                .orElseThrow();
        List<CsvSample.Row> body =
                Lists.filter(first.body(), row -> !LexicalForm.PLACEHOLDER.in(LexicalForm.of(row.text())));
        boolean hasDecimalCommas = first.width() == 1
                && options.delimiter() == null
                && 2 * body.stream().filter(row -> row.cells().size() > 1).count() > body.size()
                && body.stream().allMatch(row -> LexicalForm.hasNumber(LexicalForm.of(row.text())));
        return hasDecimalCommas ? sample(';', false, first.header().line() - 1).first() : first;
    }

    private CsvLayout layout(HeaderCandidate table) {
        CsvSample.Row header = table.header();
        if (!header.isText()) {
            BadRowReason fault = file.undecodable(header.text());
            throw MillraceException.failure(at(header) + fault.reason() + ". " + fault.remedy() + ".");
        }
        String quoted = at(header) + "the header " + LineReader.excerpt(header.text());
        if (header.cells().isEmpty()) {
            throw MillraceException.failure(
                    quoted
                            + " has a quote that is never closed, text after one, or over 16,384 columns. Correct it, or give the 'delimiter', 'escape: backslash' or 'quote: none'.");
        }
        List<String> cells = new ArrayList<>(header.cells().subList(0, table.namedWidth()));
        cells.set(0, cells.get(0).replaceFirst("^#(?=\\s*\\S)", ""));
        List<String> names = Lists.map(cells, cell -> LexicalForm.trim(cell.strip()));
        return new CsvLayout(
                table.sample().dialect().withHeaderOf(table.width()),
                header.line() - 1,
                distinct(names),
                table.maxWidth() - names.size(),
                UnitsRow.of(table).or(() -> UnitsRow.among(knownUnits, table)).orElse(null),
                CsvLayout.NO_FOOTER);
    }

    /** A missing name becomes column1 or the like, and a repeated one x_2. Neither takes a name that the header has. */
    private static List<String> distinct(List<String> names) {
        Set<String> written = names.stream().map(Sql::fold).collect(toSet());
        Set<String> taken = new HashSet<>();
        Map<String, Integer> copies = new HashMap<>();
        List<String> distinct = new ArrayList<>();
        for (String own : names) {
            String stem = own.isEmpty() ? "column" + (distinct.size() + 1) : own;
            String name = stem;
            while ((!name.equals(own) && written.contains(Sql.fold(name))) || !taken.add(Sql.fold(name))) {
                name = stem + "_" + (copies.merge(Sql.fold(stem), 1, Integer::sum) + 1);
            }
            distinct.add(name);
        }
        return List.copyOf(distinct);
    }

    private String at(CsvSample.Row row) {
        return file.name() + ":" + row.line() + ": ";
    }
}
