package dev.millrace.internal.source.csv;

import static java.util.stream.Collectors.toSet;

import dev.millrace.error.MillraceException;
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
import java.util.stream.IntStream;

/** Finds the delimiter and the header of a file from its first rows, as far as the user has not given them. */
record CsvSniffer(TextFile file, boolean isTsv, TextOptions options, List<List<String>> knownUnits) {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

    /** Excel reads the delimiter from such a line. */
    private static final Pattern HINT = Pattern.compile("\"?sep=([^\"])\"?");

    CsvLayout find() {
        CsvSample lines = head(isTsv ? '\t' : ',', false, options.linesToSkip());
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
        List<CsvSample> heads = delimiters.stream()
                .filter(delimiter -> delimiter.equals(delimiters.get(0))
                        || lines.rows().stream().anyMatch(row -> row.text().indexOf(delimiter) >= 0))
                .map(delimiter -> headAsPadded(delimiter, skip))
                .filter(head -> !head.rows().isEmpty())
                .toList();
        if (heads.isEmpty()) {
            throw MillraceException.failure(file.name() + " is empty: it has no header. Restore it, or remove it.");
        }
        return layout(choose(heads));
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
                        .flatMap(delimiter -> tableOf(head(delimiter, false, options.linesToSkip())).stream())
                        .anyMatch(table -> table.standsOut() && table.fit() > 0.5);
    }

    private CsvSample head(char delimiter, boolean padded, long skip) {
        int tabs = delimiter == '\t' ? file.read(text -> CsvSample.mostTabs(text, skip)) : -1;
        CsvDialect dialect = new CsvDialect(delimiter, padded, options.quotes(), options.backslashes(), tabs);
        return file.read(text -> CsvSample.read(text, dialect, skip));
    }

    /** A space after each delimiter counts as part of it, if the header has them too. */
    private CsvSample headAsPadded(char delimiter, long skip) {
        CsvSample head = head(delimiter, false, skip);
        String mark = String.valueOf(delimiter);
        if (delimiter == ' ' || head.rows().stream().noneMatch(row -> row.text().contains(mark + " "))) {
            return head;
        }
        CsvSample padded = head(delimiter, true, skip);
        return tableOf(padded)
                        .map(table -> table.header().text())
                        .filter(header -> header.contains(mark + " ")
                                && !header.replace(mark + " ", "").contains(mark))
                        .isPresent()
                ? padded
                : head;
    }

    private Optional<HeaderCandidate> tableOf(CsvSample head) {
        return options.skip() == null ? head.table() : Optional.of(head.first()).filter(table -> table.width() > 1);
    }

    private HeaderCandidate choose(List<CsvSample> heads) {
        List<HeaderCandidate> found =
                heads.stream().flatMap(head -> tableOf(head).stream()).toList();
        long most = found.stream().mapToLong(HeaderCandidate::fitting).max().orElse(0);
        // A few rows may have another delimiter in their text.
        List<HeaderCandidate> tables = found.stream()
                .filter(table -> 2 * table.fitting() >= most)
                .sorted(Comparator.comparingDouble(HeaderCandidate::fit)
                        .reversed()
                        .thenComparingLong(table -> table.header().line()))
                .toList();
        if (tables.isEmpty()) {
            return withoutTable(heads);
        }
        HeaderCandidate best = tables.get(0);
        if (tables.size() > 1 && !givesWay(tables.get(1), best)) {
            throw MillraceException.failure(at(best.header()) + "the header "
                    + LineReader.excerpt(best.header().text())
                    + " and its rows can be split at " + spelt(best) + " or at " + spelt(tables.get(1))
                    + ". Say which with 'delimiter'.");
        }
        return best;
    }

    /** What starts below a clear header is more likely its rows than another table, and bars are common inside values. */
    private static boolean givesWay(HeaderCandidate rival, HeaderCandidate best) {
        boolean isBelow = rival.header().line() > best.header().line();
        return rival.fit() < best.fit()
                || (isBelow && (best.standsOut() || rival.head().delimiter() == '|'));
    }

    private static String spelt(HeaderCandidate table) {
        return table.head().delimiter() == '\t' ? "tabs" : "'" + table.head().delimiter() + "'";
    }

    /** The first row that is no remark is the header, of a lone column or of a file with a fault that reading it will name. */
    private HeaderCandidate withoutTable(List<CsvSample> heads) {
        HeaderCandidate first = heads.stream()
                .map(head -> options.skip() == null ? head.firstBelowRemarks() : head.first())
                .max(Comparator.comparingInt(HeaderCandidate::width))
                .orElseThrow();
        List<CsvSample.Row> body = first.body().stream()
                .filter(row -> !LexicalForm.PLACEHOLDER.in(LexicalForm.of(row.text())))
                .toList();
        boolean hasDecimalCommas = first.width() == 1
                && options.delimiter() == null
                && 2 * body.stream().filter(row -> row.cells().size() > 1).count() > body.size()
                && body.stream().allMatch(row -> LexicalForm.hasNumber(LexicalForm.of(row.text())));
        return hasDecimalCommas ? head(';', false, first.header().line() - 1).first() : first;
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
        List<String> names = IntStream.range(0, table.named())
                .mapToObj(i -> LexicalForm.trim(header.cells()
                        .get(i)
                        .replaceFirst(i == 0 ? "^#(?=\\s*\\S)" : "^", "")
                        .strip()))
                .toList();
        return new CsvLayout(
                table.head().dialect().withHeaderOf(table.width()),
                header.line() - 1,
                distinct(names),
                table.widest() - names.size(),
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
