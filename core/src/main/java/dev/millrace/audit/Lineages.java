package dev.millrace.audit;

import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Lineage;
import dev.millrace.sql.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Traces the columns of tables to the labels under them, and to the sources that no cut reaches. */
final class Lineages {
    private final Times times;
    private final Map<String, Lineage> tables = new HashMap<>();

    Lineages(Times times) {
        this.times = times;
    }

    Lineage at(Point point) {
        List<Point> route = point.route();
        Point source = route.get(0);
        Set<Lineage.Mark> marks = Cut.before(point.table(), times).stream().anyMatch(Cut::isInTime)
                ? Set.of()
                : Set.of(new Lineage.Untimed(source.table().name()));
        return along(
                route, Lineage.NONE.leaving(source.shape().columns(), marks).chosenBy(marks));
    }

    Lineage along(List<Point> route, Lineage start) {
        Lineage lineage = start;
        for (Point point : route) {
            lineage = point.trace(lineage, this::of);
        }
        return lineage;
    }

    private Lineage of(BoundTable table) {
        Lineage lineage = tables.get(table.name());
        if (lineage == null) {
            lineage = at(Point.end(table));
            tables.put(table.name(), lineage);
        }
        return lineage;
    }
}
