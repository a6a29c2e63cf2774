package dev.millrace.internal.source.workbook;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.source.csv.CsvFormat;
import dev.millrace.internal.source.csv.CsvLayout;
import dev.millrace.internal.source.csv.KnownUnits;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.InputFormat;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.format.TextFormat;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextOptions;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sheet of an Excel workbook. It is copied to CSV that keeps the types of its cells, and the rules for CSV do the rest.
 *
 * @param sheet its name, or null for the only one that holds a table
 * @param knownUnits see {@link KnownUnits}
 */
public record WorkbookFormat(@Nullable String sheet, List<List<String>> knownUnits) implements TextFormat {
    public static final WorkbookFormat XLSX = new WorkbookFormat(null, List.of());

    @Override
    public List<String> suffixes() {
        return List.of(".xlsx", ".xlsm");
    }

    @Override
    public boolean takes(Option option) {
        return option == Option.SHEET || option == Option.SKIP || option == Option.DECIMAL;
    }

    @Override
    public boolean hasDateCells() {
        return true;
    }

    @Override
    public boolean mayBeCompressed() {
        return false;
    }

    @Override
    public InputFormat withSheet(String name) {
        return new WorkbookFormat(name, knownUnits);
    }

    @Override
    public FirstPass firstPass(TaskContext context, TextFile file, ReadOptions options) {
        SheetCopy copy = copy(context, file, options);
        TextOptions dialect = new TextOptions(',', null, copy.header() - 1L, true, false);
        FirstPass pass = new CsvFormat(false, knownUnits, 0)
                .firstPass(context, copy.textFile(file.name()), options, dialect, rows -> new SheetRows(copy, rows));
        SheetLayout layout = new SheetLayout(copy, (CsvLayout) pass.layout());
        return new FirstPass(layout, pass.inference(), pass.outline(), pass.skipped(), pass.ranges());
    }

    private SheetCopy copy(TaskContext context, TextFile file, ReadOptions options) {
        try (WorkbookArchive archive = WorkbookArchive.open(file.file())) {
            Workbook workbook = new Workbook(file.name(), archive);
            SheetChoice choice = new SheetChoice(file.name(), workbook);
            Workbook.Sheet chosen = sheet == null ? choice.onlyTable() : choice.named(sheet);
            return new SheetCopier(new SheetPlace(file.name(), chosen.name()), options, archive::checkSize)
                    .copy(context, workbook, chosen);
        } catch (IOException e) {
            throw WorkbookArchive.unreadable(file.name(), "it is not a whole zip archive");
        }
    }

    @Override
    public List<FileMetadata> reconcile(
            PlanningContext planning, List<FileInspection> files, List<FileMetadata> metadata) {
        return KnownUnits.reconcile(planning, files, metadata, this, known -> new WorkbookFormat(sheet, known));
    }
}
