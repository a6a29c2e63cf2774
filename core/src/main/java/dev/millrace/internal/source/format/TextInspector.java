package dev.millrace.internal.source.format;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextLayout;
import dev.millrace.internal.source.text.TextRows;
import dev.millrace.internal.source.text.TextScan;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Completes the inspection of a text file: settles the formats of its declared columns, and finds the rows that do not fit them. */
record TextInspector(FileInspection file) {
    FileMetadata inspect(TaskContext context, TextFile local, TextFormat.FirstPass pass) {
        TextLayout layout = pass.layout();
        TextRows.Outline outline = pass.outline();
        TypeInference census = pass.inference();
        TextRows rows = census.rows();
        census.failOnMalformedRow();
        List<String> names = outline.names();
        DeclaredTypeCheck survey = file.typeCheck(
                context,
                names.stream().map(name -> new Column(name, SqlType.TEXT)).toList(),
                false);
        List<FileMetadata.FileColumn> columns = census.columns(names);
        List<ValueFormat> spellings = spellings(survey, columns, layout);
        TextScan text = new TextScan(layout, outline.isPlain(), outline.valuesSpanLines(), census.linesPassedOver());

        DeclaredTypeCheck.Findings findings = DeclaredTypeCheck.Findings.none(names.size());
        long[] unfit = {};
        if (survey.readsValues()) {
            Query all = text.rows(context, local, spellings, file.options().missing());
            findings = survey.run(context, all);
            if (findings.unfit() > 0) {
                Query which = RejectedRows.unfit(survey, all);
                unfit = RejectedRows.unfitCells(context, survey, file.options().reject() ? which : Query.of("{} LIMIT 1", which));
            }
        }
        if (unfit.length > 0) {
            columns = without(unfit, rows, survey).columns(names);
        }
        long rejected = unfit.length + census.malformed();
        return new FileMetadata(
                withFindings(columns, survey, findings, spellings),
                census.wellFormed() - unfit.length,
                List.of(),
                null,
                text,
                null,
                rejected == 0 ? null : new WrittenFile(RejectedRows.write(context, rows, survey, unfit), rejected));
    }

    /** Those of the columns that are declared. The others depend on the table's other files. */
    private List<ValueFormat> spellings(
            DeclaredTypeCheck survey, List<FileMetadata.FileColumn> columns, TextLayout layout) {
        FileValueFormats spellings =
                new FileValueFormats(file.name(), columns, layout.delimiter(), file.options().text().decimal());
        return IntStream.range(0, columns.size())
                .mapToObj(i -> survey.conversion(i)
                        .filter(StrictCast::takesAnySpelling)
                        .map(type -> spellings.ofDeclared(columns.get(i), type))
                        .orElse(ValueFormat.PLAIN))
                .toList();
    }

    /** A row that does not fit stops the run, or else has no say in the types. */
    private TypeInference without(long[] unfit, TextRows rows, DeclaredTypeCheck survey) {
        if (!file.options().reject()) {
            RejectedRows.visit(rows, survey, unfit, (at, reason) -> {
                throw MillraceException.failure(file.name() + ":" + at.line() + ": " + reason + FileInspection.UNFIT_REMEDY);
            });
        }
        long[] numbers =
                LongStream.of(unfit).map(cell -> cell / survey.columns().size()).toArray();
        TypeInference census =
                new TypeInference(rows, file.options(), row -> Arrays.binarySearch(numbers, row) < 0);
        rows.read(census);
        return census;
    }

    private static List<FileMetadata.FileColumn> withFindings(
            List<FileMetadata.FileColumn> columns,
            DeclaredTypeCheck survey,
            DeclaredTypeCheck.Findings findings,
            List<ValueFormat> spellings) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> survey.conversion(i).isEmpty()
                        ? columns.get(i)
                        : columns.get(i).declared(findings.forms().get(i), spellings.get(i)))
                .toList();
    }

}
