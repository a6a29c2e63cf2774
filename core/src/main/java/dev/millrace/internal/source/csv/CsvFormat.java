package dev.millrace.internal.source.csv;

import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.format.TextFormat;
import dev.millrace.internal.source.format.TypeInference;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextRows;
import java.util.List;
import java.util.Optional;

/**
 * Delimited text.
 *
 * @param isTsv whether tabs are the expected delimiter
 * @param knownUnits rows that {@linkplain SharedUnits other files} have shown to hold units
 */
public record CsvFormat(boolean isTsv, List<List<String>> knownUnits) implements TextFormat {
    public static final CsvFormat CSV = new CsvFormat(false, List.of());
    public static final CsvFormat TSV = new CsvFormat(true, List.of());

    @Override
    public List<String> suffixes() {
        return isTsv ? List.of(".tsv") : List.of(".csv", ".txt", ".dat");
    }

    @Override
    public boolean takes(Option option) {
        return option != Option.LAYER;
    }

    @Override
    public FirstPass firstPass(TextFile file, ReadOptions options) {
        CsvLayout layout = new CsvSniffer(file, isTsv, options.text(), knownUnits).find();
        while (true) {
            TextRows rows = layout.rows(file);
            TypeInference inference = new TypeInference(rows, options);
            CsvLayoutCheck check = new CsvLayoutCheck(inference, options.missing());
            TextRows.Outline outline = rows.read(check);
            Optional<CsvLayout> corrected = check.corrected(layout, rows, outline, knownUnits);
            if (corrected.isEmpty()) {
                return new FirstPass(layout, inference, outline, check.skippedLines());
            }
            layout = corrected.get();
        }
    }

    @Override
    public List<FileMetadata> reconcile(
            PlanningContext planning, List<FileInspection> files, List<FileMetadata> metadata) {
        return SharedUnits.settle(this, planning, files, metadata);
    }
}
