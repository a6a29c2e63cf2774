package dev.millrace.internal.source.csv;

import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.InspectFiles;
import dev.millrace.internal.source.values.LexicalForm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A file with no rows, or with empty columns, cannot show that the row under its header holds units. The table's other files
 * can, if they have the same header and the same row.
 */
final class SharedUnits {
    private SharedUnits() {}

    /** The metadata of each file, after a second inspection of those that may have taken such a row for data. */
    static List<FileMetadata> settle(
            CsvFormat format, PlanningContext planning, List<FileInspection> files, List<FileMetadata> metadata) {
        Map<List<String>, Set<List<String>>> byHeader = new HashMap<>();
        metadata.stream().flatMap(each -> layout(each).stream()).forEach(layout -> {
            if (layout.units() != null) {
                byHeader.computeIfAbsent(layout.names(), unused -> new LinkedHashSet<>())
                        .add(layout.units().cells());
            }
        });
        List<Integer> places = new ArrayList<>();
        List<FileInspection> again = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            FileMetadata own = metadata.get(i);
            List<List<String>> known = layout(own).filter(layout -> layout.units() == null).stream()
                    .flatMap(layout -> byHeader.getOrDefault(layout.names(), Set.of()).stream())
                    .filter(units -> mayHave(own, units))
                    .toList();
            if (!known.isEmpty() && files.get(i).format().equals(format)) {
                places.add(i);
                again.add(files.get(i).as(new CsvFormat(format.isTsv(), known)));
            }
        }
        if (again.isEmpty()) {
            return metadata;
        }
        List<FileMetadata> settled = new ArrayList<>(metadata);
        List<FileMetadata> second = InspectFiles.run(planning, again);
        IntStream.range(0, places.size()).forEach(i -> settled.set(places.get(i), second.get(i)));
        return settled;
    }

    /** Read as data, units would have put words in two columns, or made a row that does not fit the declared types. */
    private static boolean mayHave(FileMetadata file, List<String> units) {
        return file.rejects() != null
                || new UnitsRow(0, units)
                        .labels(i -> i < file.columns().size()
                                && LexicalForm.TEXT.in(file.columns().get(i).forms()));
    }

    private static Optional<CsvLayout> layout(FileMetadata metadata) {
        return metadata.text() != null && metadata.text().layout() instanceof CsvLayout csv
                ? Optional.of(csv)
                : Optional.empty();
    }
}
