package dev.millrace.internal.feed;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.table.ReadRules;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.util.List;

/** A table that is read, as the place where rows are added. */
final class Entrance {
    final BoundTable table;
    final boolean hasTopic;
    private final ReadRules rules;
    private final TypedRows typed;
    private final String name;
    private String file;

    Entrance(FeedSetting setting, BoundTable table) {
        this.table = table;
        this.hasTopic = setting.spec().table(table.name()).live().isPresent();
        this.rules = setting.pipeline().rulesOf(table);
        this.typed = new TypedRows(
                setting.database(), setting.spec().times(), table.start().columns(), rules);
        this.name = "the rows added to '" + table.name() + "'";
        this.file = name;
    }

    /** Where ties go by the names of files, added rows must sort just after those of the table's last. */
    void followLastFile() {
        file = (rules.lastFile().isEmpty() ? table.name() : rules.lastFile()) + " (added rows)";
    }

    /** The physical columns of the good rows. */
    record Read(Batch rows, List<BadRow> bad) {}

    Read read(Batch rows, List<Integer> distant) {
        RowFaults faults = new RowFaults(name);
        Batch converted = typed.of(rows, faults);
        distant.forEach(row -> faults.add(row, "it has a time that is not between the years 1678 and 2261"));
        if (!rules.options().reject()) {
            faults.requireNone("Correct it, declare its type under 'types'" + FileInspection.SET_ASIDE);
        }
        List<ColumnVector> vectors = converted.vectors();
        if (table.start().order().hasOrigin()) {
            ColumnVector files = new ColumnVector(ExpressionProbe.FILE);
            ColumnVector numbers = ColumnVector.ofZeros(ExpressionProbe.ROW, rows.size());
            files.reserve(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                files.setText(row, file);
                numbers.setLong(row, row);
            }
            vectors = Lists.concat(vectors, List.of(files, numbers));
        }
        List<BadRow> bad = faults.all();
        Batch all = new Batch(vectors, rows.size());
        return new Read(bad.isEmpty() ? all : all.where(row -> !faults.has(row)), bad);
    }
}
