package dev.millrace.read;

import dev.millrace.plan.Part;
import dev.millrace.plan.RowOrder;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What became of the rows in a table's files. Every row that was read was either kept or rejected.
 *
 * @param rejects the rejected rows, each with its file, line and reason
 */
public record Intake(long kept, long rejected, Table rejects) {
    private static final Column FILE = new Column("file", SqlType.TEXT);

    static Intake of(List<InputFile> files) {
        List<Part> parts = new ArrayList<>();
        for (InputFile file : files) {
            Written block = file.facts().rejects();
            if (block != null) {
                parts.add(Rejects.scan(block)
                        .map(rows -> rows.select(FILE.as(Sql.text(file.file().name())) + ", *")));
            }
        }
        Shape shape = Shape.of(
                Stream.concat(Stream.of(FILE), Rejects.COLUMNS.stream()).toList(), RowOrder.BY_VALUE);
        return new Intake(
                files.stream().mapToLong(file -> file.facts().rows()).sum(),
                Part.rows(parts),
                new Table(shape, parts, Table.Layout.FIXED));
    }
}
