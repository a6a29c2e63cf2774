package dev.millrace.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.expr.Typed;
import dev.millrace.features.window.Answers;
import dev.millrace.features.window.EventColumns;
import dev.millrace.features.window.Program;
import dev.millrace.features.window.Window;
import dev.millrace.features.window.WindowPlan;
import dev.millrace.plan.KeyPair;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Probe;
import dev.millrace.sql.Query;
import dev.millrace.sql.Times;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import dev.millrace.time.Side;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that a lookup asks of one table by one key. Only keys, times and the values of aggregates leave the tables. */
final class FeatureGroup {
    private final EventTable events;
    private final List<KeyPair.Bound> keys;
    private final Program.Builder requests = new Program.Builder();
    private final Set<Typed> expressions = new LinkedHashSet<>();

    FeatureGroup(EventTable events, List<KeyPair.Bound> keys) {
        this.events = events;
        this.keys = keys;
    }

    EventTable events() {
        return events;
    }

    /** Asks for a statistic's measures, and returns the columns of the answers that will hold them. */
    List<String> request(Statistic statistic, Window window) {
        expressions.addAll(statistic.expressions());
        return statistic.measures().stream()
                .map(measure -> requests.add(measure, window).sql())
                .toList();
    }

    /** For each part of the rows that ask, a query with one row of answers for each of its rows, in the same order. */
    List<Query> answer(Planning planning, Table asking, Clock askingClock, List<Extent> askingExtents) {
        Times times = planning.times();
        Table table = planning.table(events.table());
        Program program = requests.build(keys.stream().map(KeyPair.Bound::type).toList());
        boolean tiesAreInOrder = table.layout() == Table.Layout.SORTED
                && table.shape().roles().order().isEmpty();
        EventColumns columns = new EventColumns(program, program.dependsOnOrder() ? events.ties() : List.of());

        List<String> eventItems = columns.select(
                keys.stream().map(key -> key.rightSql("", times)).toList(),
                events.clock().nanos(),
                requests.inputs());
        List<Part> eventParts = table.parts().stream()
                .map(part -> part.map(rows -> rows.select(eventItems).suspecting(probes(rows, table.shape()))))
                .toList();
        List<String> askItems = Answers.select(
                program, keys.stream().map(key -> key.leftSql("", times)).toList(), askingClock.nanos());
        List<Part> askParts = asking.parts().stream()
                .map(part -> part.map(rows -> rows.select(askItems)))
                .toList();

        String by = keys.stream().map(key -> key.left().name()).collect(joining(", "));
        Planning named = planning.within(events.table().name() + (keys.isEmpty() ? "" : " by " + by));
        return new WindowPlan(named, columns, tiesAreInOrder)
                .answer(
                        new Side(eventParts, events.index(named, program.reach(askingExtents, times.zone()))),
                        new Side(askParts, askingExtents));
    }

    private List<Probe> probes(Query rows, Shape shape) {
        return expressions.stream()
                .flatMap(expression -> expression.probes(rows, shape.order().origin()).stream())
                .toList();
    }
}
