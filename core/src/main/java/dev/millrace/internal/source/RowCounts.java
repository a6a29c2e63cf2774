package dev.millrace.internal.source;

import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.format.RejectedRows;
import dev.millrace.internal.source.table.InspectedFile;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What became of the rows in a table's files, or of those that a step sifted. Every row that was read was either kept or rejected.
 *
 * @param rejects the rejected rows, each with its file, line and reason
 */
public record RowCounts(long kept, long rejected, PlannedTable rejects) {
    private static final Column FILE = new Column("file", SqlType.TEXT);

    /** Why a step rejected a row; null if it did not. */
    public static final Column REASON = new Column(Sql.RESERVED + "reason", SqlType.TEXT);

    public static final Schema REJECTS = Schema.of(
            Stream.concat(Stream.of(FILE), RejectedRows.COLUMNS.stream()).toList(), RowOrder.BY_VALUE);

    static RowCounts of(List<InspectedFile> files) {
        List<Part> parts = new ArrayList<>();
        for (InspectedFile file : files) {
            WrittenFile block = file.facts().rejects();
            if (block != null) {
                parts.add(RejectedRows.scan(block)
                        .map(rows -> rows.select(FILE.as(Sql.text(file.file().name())) + ", *")));
            }
        }
        return of(files.stream().mapToLong(file -> file.facts().rows()).sum(), parts);
    }

    /**
     * Some rows that were kept, and others that were not.
     *
     * @param rejects parts in the shape {@link #REJECTS}, which know their exact size
     */
    public static RowCounts of(long kept, List<Part> rejects) {
        return new RowCounts(kept, Part.rows(rejects), new PlannedTable(REJECTS, rejects, PlannedTable.Layout.FIXED));
    }

    /** These rows, less those that a later step set aside. */
    public RowCounts then(RowCounts later) {
        // A step between the two may have added rows.
        return of(
                Math.max(0, kept - later.rejected),
                Stream.concat(rejects.parts().stream(), later.rejects.parts().stream())
                        .filter(part -> part.rows() > 0)
                        .toList());
    }

    /**
     * The rows that have a {@link #REASON}, in the shape {@link #REJECTS}. They are no longer lines of a file, so the reason
     * says which each was, and all its values are given as JSON.
     */
    public static Query rejectsOf(Query rows, Schema input) {
        List<Column> origin = input.order().origin();
        String values = input.columns().stream()
                .map(column -> Sql.text(column.name()) + ", " + column.sql())
                .collect(Collectors.joining(", ", "json_object(", ")::VARCHAR"));
        return rows.where(REASON.sql() + " IS NOT NULL")
                .select(List.of(
                        (origin.isEmpty() ? "NULL::VARCHAR" : ExpressionProbe.FILE.sql()) + " AS file",
                        "NULL::BIGINT AS line",
                        REASON.sql() + " || ', on ' || " + ExpressionProbe.describeRow(origin) + " AS reason",
                        values + " AS row"));
    }
}
