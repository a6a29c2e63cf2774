package dev.millrace.plan;

import dev.millrace.expr.SortKey;
import dev.millrace.sql.Column;
import dev.millrace.sql.Probe;
import java.util.List;
import java.util.stream.Stream;

/**
 * The order of a table's rows, which settles every tie. It is carried in hidden columns, and costs a sort only where it
 * matters.
 *
 * @param arranged the keys that the rows were arranged by, which come first
 * @param fromSource whether each row still has a file and a row number; if not, its values come next
 */
public record RowOrder(List<SortKey> arranged, boolean fromSource) {
    public static final RowOrder SOURCE = new RowOrder(List.of(), true);
    public static final RowOrder BY_VALUE = new RowOrder(List.of(), false);

    /** The columns that say where a row came from. */
    public List<Column> origin() {
        return fromSource ? List.of(Probe.FILE, Probe.ROW) : List.of();
    }

    List<Column> hidden() {
        return Stream.concat(arranged.stream().map(SortKey::column), origin().stream())
                .toList();
    }
}
