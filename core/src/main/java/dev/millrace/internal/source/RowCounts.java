package dev.millrace.internal.source;

import dev.millrace.internal.base.collect.Lists;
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

/**
 * The rows that a read, or a step, kept and rejected. Every row is one or the other.
 *
 * @param rejects the rejected rows, each with its file, line and reason
 */
public record RowCounts(long kept, long rejected, PlannedTable rejects) {
    private static final Column FILE = new Column("file", SqlType.TEXT);

    /** Why a step rejected a row; null if it did not. */
    public static final Column REASON = new Column(Sql.RESERVED + "reason", SqlType.TEXT);

    public static final Schema REJECTS =
            Schema.of(Lists.concat(List.of(FILE), RejectedRows.COLUMNS), RowOrder.BY_VALUE);

    static RowCounts of(List<InspectedFile> files) {
        List<Part> parts = new ArrayList<>();
        for (InspectedFile file : files) {
            WrittenFile block = file.metadata().rejects();
            if (block != null) {
                parts.add(RejectedRows.scan(block).map(rows -> rows.select(FILE.as(Sql.text(file.name())) + ", *")));
            }
        }
        return of(files.stream().mapToLong(InspectedFile::rows).sum(), parts);
    }

    /**
     * The counts for a number of kept rows, and the rows that were rejected.
     *
     * @param rejects parts with the schema {@link #REJECTS} and exact row counts
     */
    public static RowCounts of(long kept, List<Part> rejects) {
        return new RowCounts(kept, Part.rows(rejects), new PlannedTable(REJECTS, rejects, PlannedTable.Layout.STABLE));
    }

    /** These rows, less those that a later step set aside. */
    public RowCounts then(RowCounts later) {
        // A step between the two may have added rows.
        List<Part> parts = Lists.concat(rejects.parts(), later.rejects.parts());
        return of(Math.max(0, kept - later.rejected), Lists.filter(parts, part -> part.rows() > 0));
    }

    /**
     * The rows that have a {@link #REASON}, with the schema {@link #REJECTS}. They are no longer lines of a file, so the
     * reason identifies each, and its values are given as JSON.
     */
    public static Query rejectsOf(Query rows, Schema input) {
        List<Column> origin = input.order().origin();
        return rows.where(REASON.sql() + " IS NOT NULL")
                .select(List.of(
                        (origin.isEmpty() ? "NULL::VARCHAR" : ExpressionProbe.FILE.sql()) + " AS file",
                        "NULL::BIGINT AS line",
                        REASON.sql() + " || ', on ' || " + ExpressionProbe.describeRow(origin) + " AS reason",
                        Column.jsonObject(input.columns()) + " AS row"));
    }
}
