package dev.millrace.features;

import dev.millrace.error.Mistakes;
import dev.millrace.error.Text;
import dev.millrace.expr.SortKey;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.KeyPair;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A table that features read.
 *
 * @param ties the table's {@code order}, then the order of its rows
 */
record EventTable(BoundTable table, Visibility visibility, List<SortKey> ties) implements Events {
    static EventTable of(Text name, Scope scope) {
        BoundTable table = scope.table(name);
        Shape shape = table.shape();
        Clock clock = Clock.of(shape, "the table '" + table.name() + "'", name.place(), scope.times());
        return new EventTable(table, Visibility.of(clock), shape.eventTies());
    }

    /** The same events, each visible from its own time however late it became known. */
    EventTable withHindsight() {
        return new EventTable(
                table, Visibility.after(clock(), clock().nanos(), clock().source(), clock().column()), ties);
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public List<Column> columns() {
        return table.shape().columns();
    }

    @Override
    public List<Key> keys(Optional<List<KeyPair>> by, Mistakes mistakes) {
        return mistakes.requireEach(
                by.orElseGet(() -> KeyPair.of(table.shape().roles().key().orElse(List.of()))),
                pair -> new Key(pair, table.column(pair.right())));
    }

    @Override
    public List<EventTable> tables() {
        return List.of(this);
    }

    @Override
    public Table rows(Planning planning, long end) {
        return planning.table(table);
    }

    OptionalLong until(Planning planning) {
        return clock().until(planning.within("end of " + name()), planning.table(table), "'" + name() + "'");
    }
}
