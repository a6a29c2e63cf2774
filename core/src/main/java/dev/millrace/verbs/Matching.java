package dev.millrace.verbs;

import dev.millrace.plan.Aggregation;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Lineage;
import dev.millrace.plan.Pairing;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.RowOrder;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import java.util.List;
import java.util.function.Function;

/** Keeps the rows that have a match in another table, or those that have none. They keep their order. */
record Matching(Shape shape, BoundTable other, JoinKeys keys, boolean keepsMatched) implements BoundStep {
    @Override
    public Table plan(Planning planning, Table input) {
        Pairing pairing = Pairing.of(
                planning,
                new Pairing.Side(input, keys.left(), true),
                new Pairing.Side(otherKeys(planning), keys.right(), false));
        List<Part> parts = pairing.pairs().stream()
                .map(pair -> pair.left()
                        .map(query -> Query.of(
                                "SELECT l.* FROM ({}) l {} JOIN ({}) r ON {}",
                                query,
                                keepsMatched ? "SEMI" : "ANTI",
                                pair.right().query(),
                                keys.equal())))
                .toList();
        return pairing.table(shape, parts, keys.leftColumns());
    }

    /** A large table often has few keys, which can then be broadcast. */
    private Table otherKeys(Planning planning) {
        Table rows = planning.table(other);
        Shape narrow = Shape.of(keys.rightColumns(), RowOrder.BY_VALUE);
        return rows.rows() <= planning.blockRows()
                ? rows.map(narrow, query -> query.select(Column.list(narrow.columns())))
                : new Aggregation(narrow.columns(), List.of()).plan(planning, "keys of the other side", rows);
    }

    @Override
    public List<String> reads() {
        return List.of(other.name());
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        return input.chosenBy(keys.marks(input, tables.apply(other)));
    }
}
