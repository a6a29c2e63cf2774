package dev.millrace.read;

import dev.millrace.plan.Part;
import dev.millrace.plan.RowOrder;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Probe;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What became of the rows in a table's files, or of those that a step sifted. Every row that was read was either kept or rejected.
 *
 * @param rejects the rejected rows, each with its file, line and reason
 */
public record Intake(long kept, long rejected, Table rejects) {
    private static final Column FILE = new Column("file", SqlType.TEXT);

    /** Why a step rejected a row; null if it did not. */
    public static final Column REASON = new Column(Sql.RESERVED + "reason", SqlType.TEXT);

    public static final Shape REJECTS =
            Shape.of(Stream.concat(Stream.of(FILE), Rejects.COLUMNS.stream()).toList(), RowOrder.BY_VALUE);

    static Intake of(List<InputFile> files) {
        List<Part> parts = new ArrayList<>();
        for (InputFile file : files) {
            Written block = file.facts().rejects();
            if (block != null) {
                parts.add(Rejects.scan(block)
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
    public static Intake of(long kept, List<Part> rejects) {
        return new Intake(kept, Part.rows(rejects), new Table(REJECTS, rejects, Table.Layout.FIXED));
    }

    /** These rows, less those that a later step set aside. */
    public Intake then(Intake later) {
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
    public static Query rejectsOf(Query rows, Shape input) {
        List<Column> origin = input.order().origin();
        String values = input.columns().stream()
                .map(column -> Sql.text(column.name()) + ", " + column.sql())
                .collect(Collectors.joining(", ", "json_object(", ")::VARCHAR"));
        return rows.where(REASON.sql() + " IS NOT NULL")
                .select(List.of(
                        (origin.isEmpty() ? "NULL::VARCHAR" : Probe.FILE.sql()) + " AS file",
                        "NULL::BIGINT AS line",
                        REASON.sql() + " || ', on ' || " + Probe.describeRow(origin) + " AS reason",
                        values + " AS row"));
    }
}
