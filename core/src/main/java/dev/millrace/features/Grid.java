package dev.millrace.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Place;
import dev.millrace.error.Text;
import dev.millrace.expr.Typed;
import dev.millrace.plan.Aggregation;
import dev.millrace.plan.Blocks;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Moment;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Roles;
import dev.millrace.plan.RowOrder;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Span;
import dev.millrace.plan.Step;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.sql.Times;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import dev.millrace.time.Multiples;
import dev.millrace.yaml.Fields;
import dev.millrace.yaml.Node;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The step {@code grid}: one row for each key and each multiple of a period after the key's first event, up to the
 * table's {@code until}. No row exists because of a later event.
 *
 * @param to the end of the range, which it does not include
 */
public record Grid(Span every, Optional<List<Text>> by, Optional<Moment> from, Optional<Moment> to, Place place)
        implements Step {
    /** A period that is too short by mistake should fail at once, not fill the disk. */
    private static final long MOST_ROWS = 2_000_000_000L;

    public static Grid read(Node node) {
        Fields fields = node.fields(List.of("every", "by", "from", "to"), List.of("keys"));
        Optional<Moment> from = fields.optional("from", value -> Moment.parse(value.text()));
        Optional<Moment> to = fields.optional("to", value -> Moment.parse(value.text()));
        return new Grid(
                fields.required("every", Span::readPositive),
                fields.essential("by", Node::texts),
                from,
                to,
                node.place());
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        ZoneId zone = scope.times().zone();
        if (from.isPresent()
                && to.isPresent()
                && from.get().nanos(zone) >= to.get().nanos(zone)) {
            scope.mistakes().add(place, "'from' must be before 'to'.");
        }
        List<Text> groups =
                input.groups().stream().map(group -> new Text(group, place)).toList();
        List<Text> keyNames = by.orElse(groups.isEmpty() ? input.roles().key().orElse(List.of()) : groups);
        List<Column> keys = scope.mistakes().requireEach(keyNames, input::column).stream()
                .distinct()
                .toList();
        if (!keys.containsAll(input.groupColumns())) {
            throw MillraceException.mistake(
                    place, "the rows are grouped by a column that 'by' leaves out. Add it, or 'ungroup' first.");
        }
        Clock clock = Clock.of(input, "this table", place, scope.times());
        if (keys.contains(clock.column())) {
            throw MillraceException.mistake(
                    place, "'" + clock.column().name() + "' is the time, so it cannot be a key of the grid too.");
        }
        List<Column> columns = Stream.concat(
                        keys.stream(), Stream.of(new Column(clock.column().name(), SqlType.INSTANT)))
                .toList();
        Roles roles = new Roles(
                input.roles().time(),
                Optional.of(keyNames),
                Optional.empty(),
                Optional.empty(),
                input.roles().until());
        Shape output = Shape.of(columns, RowOrder.BY_VALUE).withRoles(roles).withGroups(input.groups());
        return BoundStep.of(
                output,
                (planning, events) ->
                        new Table(output, parts(planning, events, clock, keys, output), Table.Layout.FIXED));
    }

    private List<Part> parts(Planning planning, Table events, Clock clock, List<Column> keys, Shape output) {
        ZoneId zone = planning.times().zone();
        List<Extent> bounds = clock.indexEvents(planning, events, "this table", unused -> false);
        OptionalLong until = clock.until(planning.within("end"), events, "this table");
        if (until.isEmpty()) {
            return List.of();
        }
        Multiples multiples = Multiples.of(every);
        long start = from.map(moment -> moment.nanos(zone)).orElse(Long.MIN_VALUE);
        long end = Math.min(
                Times.plus(until.getAsLong(), 1),
                to.map(moment -> moment.nanos(zone)).orElse(Long.MAX_VALUE));
        // A key that first appears after the end has no row.
        List<Part> early = IntStream.range(0, bounds.size())
                .filter(i -> bounds.get(i).rows() > 0 && bounds.get(i).first() < end)
                .mapToObj(events.parts()::get)
                .toList();
        List<Part> starts = keyStarts(planning, new Table(events.shape(), early, events.layout()), clock, keys);
        List<Extent> extents = Extent.of(planning.within("keys"), starts);
        List<GridCutter> cutters = IntStream.range(0, starts.size())
                .filter(i -> extents.get(i).rows() > 0)
                .mapToObj(i -> new GridCutter(multiples, zone, starts.get(i), extents.get(i), start, end))
                .toList();
        double rows = cutters.stream().mapToDouble(GridCutter::rows).sum();
        if (rows > MOST_ROWS) {
            throw MillraceException.failure(
                    every.source().place(),
                    String.format(
                            Locale.ROOT,
                            "a grid every %s would have about %,.0f rows, and the limit is %,d. Use a longer period, or narrow it with 'from' and 'to'.",
                            every.source(),
                            rows,
                            MOST_ROWS));
        }
        List<Part> parts = cutters.stream()
                .flatMap(cutter -> cutter.parts(output.columns(), planning.blockRows()).stream())
                .toList();
        return Blocks.store(planning, "fill", new Table(output, parts, Table.Layout.LOOSE))
                .parts();
    }

    /** Each key, with the first instant at which one of its events is visible. */
    private List<Part> keyStarts(Planning planning, Table events, Clock clock, List<Column> keys) {
        Column time = clock.column();
        Column first = new Column(Sql.RESERVED + "first", time.type());
        Typed least = new Typed(clock.source(), "min(" + time.sql() + ")", time.type(), List.of(time), List.of());
        Aggregation firsts = new Aggregation(
                keys,
                List.of(new Aggregation.Call(
                        first,
                        least,
                        Optional.of(new Aggregation.Split(Map.of(first, least.sql()), "min(" + first.sql() + ")")))));
        String hasKey = Stream.concat(Stream.of("true"), keys.stream().map(key -> key.sql() + " IS NOT NULL"))
                .collect(joining(" AND "));
        String visible = clock.isDate()
                ? planning.times().toNanos("(" + first.sql() + " + 1)", SqlType.DATE)
                : planning.times().toNanos(first.sql(), first.type()) + " + 1";
        return firsts.plan(planning, "first events", events).parts().stream()
                .map(part -> part.map(query -> query.where(hasKey).select("*, " + Extent.TIME.as(visible))))
                .toList();
    }
}
