package dev.millrace.internal.source;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text file: its layout, the forms of all its values, and the rows that are malformed or do not fit their types.
 *
 * @param knownUnits rows that {@link SharedUnits other files} have shown to be units
 */
record InspectText(
        TextFile file,
        InputFormat format,
        TextOptions options,
        Map<String, StrictCast> declared,
        CellSql cells,
        boolean reject,
        List<List<String>> knownUnits,
        long weight)
        implements FileInspection {
    InspectText knowing(List<List<String>> units) {
        return new InspectText(file, format, options, declared, cells, reject, units, weight);
    }

    @Override
    public FileFacts run(TaskContext context) {
        TextFile local = file.local(context);
        return inspect(
                context,
                local,
                format.isDelimited() ? new CsvSniffer(local, format, options, knownUnits).find() : null);
    }

    private FileFacts inspect(TaskContext context, TextFile local, @Nullable CsvLayout layout) {
        TextRows rows = TextRows.of(local, layout);
        TypeInference census = new TypeInference(rows, declared, cells, reject, row -> true);
        TextRows.Outline outline = rows.read(census);
        Optional<CsvLayout> corrected = layout == null ? Optional.empty() : corrected(layout, rows, census, outline);
        if (corrected.isPresent()) {
            return inspect(context, local, corrected.get());
        }
        census.failOnMalformedRow();
        List<String> names = outline.names();
        DeclaredTypeCheck survey = survey(
                context,
                names.stream().map(name -> new Column(name, SqlType.TEXT)).toList(),
                false);
        List<FileFacts.FileColumn> columns = census.columns(names);
        List<ValueFormat> spellings = spellings(survey, columns, layout);
        TextFacts text = new TextFacts(layout, outline.isPlain(), outline.valuesSpanLines(), census.linesPassedOver());

        DeclaredTypeCheck.Findings findings = DeclaredTypeCheck.Findings.none(names.size());
        long[] unfit = {};
        if (survey.readsValues()) {
            Query all = text.rows(context, local, spellings, cells);
            findings = survey.run(context, all);
            if (findings.unfit() > 0) {
                Query which = RejectedRows.unfit(survey, all);
                unfit = RejectedRows.unfitCells(context, survey, reject ? which : Query.of("{} LIMIT 1", which));
            }
        }
        if (unfit.length > 0) {
            columns = without(unfit, rows, survey).columns(names);
        }
        long rejected = unfit.length + census.malformed();
        return new FileFacts(
                withFindings(columns, survey, findings, spellings),
                census.wellFormed() - unfit.length,
                List.of(),
                null,
                text,
                null,
                rejected == 0 ? null : new WrittenFile(RejectedRows.write(context, rows, survey, unfit), rejected));
    }

    /** Another layout, if the whole file shows what its head could not: a footer, real quotes, or that its units are data. */
    private Optional<CsvLayout> corrected(
            CsvLayout layout, TextRows rows, TypeInference census, TextRows.Outline outline) {
        OptionalLong footer =
                layout.footerLine() == CsvLayout.NO_FOOTER ? census.footer().firstLine(rows) : OptionalLong.empty();
        if (footer.isPresent()) {
            return Optional.of(layout.withFooterFrom(footer.getAsLong()));
        }
        // Whatever wrote a value of several lines knew about quotes, so those that looked stray are not.
        if (census.hasStrayQuotes() && outline.valuesSpanLines()) {
            return Optional.of(layout.withStrictQuotes());
        }
        UnitsRow units = layout.units();
        IntPredicate isLabelled = i -> units != null
                && i < layout.names().size()
                && census.hasNumbersOrTimes(i)
                && !cells.isMissing(units.cells().get(i));
        return units == null || knownUnits.contains(units.cells()) || units.labels(isLabelled)
                ? Optional.empty()
                : Optional.of(layout.withoutUnits());
    }

    /** Those of the columns that are declared. The others depend on the table's other files. */
    private List<ValueFormat> spellings(
            DeclaredTypeCheck survey, List<FileFacts.FileColumn> columns, @Nullable CsvLayout layout) {
        FileValueFormats spellings =
                new FileValueFormats(file.name(), columns, FileValueFormats.delimiterOf(layout), options.decimal());
        return IntStream.range(0, columns.size())
                .mapToObj(i -> survey.conversion(i)
                        .filter(StrictCast::takesAnySpelling)
                        .map(type -> spellings.ofDeclared(columns.get(i), type))
                        .orElse(ValueFormat.PLAIN))
                .toList();
    }

    /** A row that does not fit stops the run, or else has no say in the types. */
    private TypeInference without(long[] unfit, TextRows rows, DeclaredTypeCheck survey) {
        if (!reject) {
            RejectedRows.visit(rows, survey, unfit, (at, reason) -> {
                throw MillraceException.failure(file.name() + ":" + at.line() + ": " + reason + REMEDY);
            });
        }
        long[] numbers =
                LongStream.of(unfit).map(cell -> cell / survey.columns().size()).toArray();
        TypeInference census =
                new TypeInference(rows, declared, cells, true, row -> Arrays.binarySearch(numbers, row) < 0);
        rows.read(census);
        return census;
    }

    private static List<FileFacts.FileColumn> withFindings(
            List<FileFacts.FileColumn> columns,
            DeclaredTypeCheck survey,
            DeclaredTypeCheck.Findings findings,
            List<ValueFormat> spellings) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> survey.conversion(i).isEmpty()
                        ? columns.get(i)
                        : columns.get(i).declared(findings.forms().get(i), spellings.get(i)))
                .toList();
    }

    @Override
    public String name() {
        return file.name();
    }
}
