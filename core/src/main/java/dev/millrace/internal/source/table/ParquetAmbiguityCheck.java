package dev.millrace.internal.source.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.files.ParquetFooter;
import dev.millrace.internal.base.files.TimeRange;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.source.values.AmbiguousValue;
import dev.millrace.internal.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Looks for values that raise a {@link AmbiguousValue} in Parquet files. Row groups whose footer shows that they have none are not read. */
record ParquetAmbiguityCheck(ColumnSql sql, AmbiguityRules ambiguities, PlanningContext planning) {
    /** Some neighbouring rows of a file. */
    private record Suspect(InspectedFile file, List<AmbiguousValue> doubts, long first, long rows) {}

    void check(List<InspectedFile> files) {
        List<Suspect> suspects =
                files.stream().flatMap(file -> suspects(file).stream()).toList();
        if (suspects.isEmpty()) {
            return;
        }
        List<RunSmallQuery.Facts> found = planning.run(
                "check times", suspects, suspect -> new RunSmallQuery(firstInDoubt(suspect), suspect.rows()));
        for (int i = 0; i < suspects.size(); i++) {
            if (!found.get(i).rows().isEmpty()) {
                TextRow row = found.get(i).rows().get(0);
                Suspect suspect = suspects.get(i);
                throw suspect.doubts()
                        .get((int) row.integer(1))
                        .failure(suspect.file().file().name() + ", row " + (row.integer(0) + 1), row.text(2));
            }
        }
    }

    private List<Suspect> suspects(InspectedFile file) {
        List<AmbiguousValue> doubts = ambiguities.doubts(file);
        List<Suspect> suspects = new ArrayList<>();
        long next = 0;
        for (ParquetFooter.Group group : file.facts().rowGroups()) {
            if (group.rows() > 0 && doubts.stream().anyMatch(doubt -> mayRaise(doubt, file, group))) {
                Suspect last = suspects.isEmpty() ? null : suspects.get(suspects.size() - 1);
                if (last != null && last.first() + last.rows() == next && last.rows() < planning.blockRows()) {
                    suspects.set(
                            suspects.size() - 1, new Suspect(file, doubts, last.first(), last.rows() + group.rows()));
                } else {
                    suspects.add(new Suspect(file, doubts, next, group.rows()));
                }
            }
            next += group.rows();
        }
        return suspects;
    }

    private boolean mayRaise(AmbiguousValue doubt, InspectedFile file, ParquetFooter.Group group) {
        TimeRange range = group.times().get(doubt.column());
        return range == null
                || !file.facts().columns().get(doubt.position()).stored().isLocalTime()
                || planning.times()
                        .offsets()
                        .repeatsAny(
                                Math.floorDiv(range.first(), 1_000_000_000L),
                                Math.floorDiv(range.last(), 1_000_000_000L));
    }

    /** The row's number, the index of its doubt, and the value. */
    private Query firstInDoubt(Suspect suspect) {
        List<AmbiguousValue> doubts = suspect.doubts();
        String value = IntStream.range(0, doubts.size())
                .mapToObj(i -> " WHEN " + i + " THEN t.c" + doubts.get(i).position() + "::VARCHAR")
                .collect(joining("", "CASE " + AmbiguousValue.first(doubts), " END"));
        return Query.of(
                "SELECT t.file_row_number, {}, {} FROM {} WHERE t.file_row_number BETWEEN {} AND {} AND {} AND {} IS NOT NULL"
                        + " ORDER BY 1 LIMIT 1",
                AmbiguousValue.first(doubts),
                value,
                ParquetParts.source(suspect.file(), suspect.first(), suspect.rows()),
                suspect.first(),
                suspect.first() + suspect.rows() - 1,
                sql.isKept(suspect.file()),
                AmbiguousValue.first(doubts));
    }
}
