package dev.millrace.internal.report;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sink.format.OutputFormats;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The first rows of a table in its own order, as CSV output would spell them. */
final class PreviewRows {
    private static final int MAX_COLUMNS = 500;
    private static final int MAX_CHARACTERS = 120;

    /** More is fetched than is shown, since masking might not recognise a password that has been truncated. */
    private static final int FETCHED_CHARACTERS = 2000;

    private PreviewRows() {}

    static List<List<@Nullable String>> of(PlanningContext planning, PlannedTable table, int limit) {
        if (table.layout() == PlannedTable.Layout.SORTED && table.parts().size() > 1) {
            PlannedTable firstPart =
                    new PlannedTable(table.schema(), table.parts().subList(0, 1), table.layout());
            List<List<@Nullable String>> rows = of(planning.within("first part"), firstPart, limit);
            if (rows.size() == limit) {
                return rows;
            }
        }
        Schema schema = table.schema();
        String order = SortKey.list(schema.order().hasOrigin() ? schema.sortKeys() : schema.sortKeysAndValues());
        UnaryOperator<Query> first =
                rows -> Query.of("{} LIMIT {}", order.isEmpty() ? rows : rows.orderBy(order), limit);
        UnaryOperator<Query> ofPart = table.layout() == PlannedTable.Layout.SORTED
                ? rows -> Query.of("SELECT * FROM ({}) LIMIT {}", rows, limit)
                : first;
        List<Part> firsts = PartBatches.of(table.map(table.schema(), ofPart).parts(), planning.blockRows());
        PlannedTable candidates = Blocks.store(
                planning, "first rows", new PlannedTable(table.schema(), firsts, PlannedTable.Layout.UNORDERED));
        List<String> cells = table.schema().columns().stream()
                .limit(MAX_COLUMNS)
                .map(column -> "left((" + OutputFormats.CSV.render(column, planning.times()) + ")::VARCHAR, "
                        + FETCHED_CHARACTERS + ")")
                .toList();
        Query preview = first.apply(Part.join(candidates.parts()).query()).select(cells);
        return Lists.map(
                ReportQueries.rows(planning, "preview", preview),
                row -> Lists.map(row.cells(), cell -> cell == null ? null : shortened(cell)));
    }

    static String shortened(String text) {
        String safe = SecretMasker.hide(text);
        return safe.codePointCount(0, safe.length()) <= MAX_CHARACTERS
                ? safe
                : safe.substring(0, safe.offsetByCodePoints(0, MAX_CHARACTERS)) + "…";
    }
}
