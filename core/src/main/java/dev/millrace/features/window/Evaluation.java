package dev.millrace.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.kernels.aggregate.States;
import dev.millrace.kernels.window.Gaps;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.Ranges;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Workbench;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Computes the state of each request for some rows that ask, from one scan and one sort of the events. */
final class Evaluation {
    private final Workbench bench;
    private final Program program;
    private final Codes codes;
    private final KeyTimeOrder asks;
    private final Map<Integer, Ranges> summaryRanges = new HashMap<>();
    private final Map<Integer, States> summaryStates = new HashMap<>();

    private Evaluation(Workbench bench, Program program, Codes codes, KeyTimeOrder asks) {
        this.bench = bench;
        this.program = program;
        this.codes = codes;
        this.asks = asks;
    }

    /** Hands over each request's number and states, in the order of {@code asks}, as soon as they are ready. */
    static void run(
            Workbench bench,
            Program program,
            Codes codes,
            KeyTimeOrder asks,
            EventSource events,
            BiConsumer<Integer, States> results) {
        Evaluation evaluation = new Evaluation(bench, program, codes, asks);
        if (!events.summaries().isEmpty()) {
            evaluation.loadSummaries(Query.unionAll(events.summaries()));
        }
        evaluation.slide(events, results);
    }

    private void slide(EventSource source, BiConsumer<Integer, States> results) {
        Timeline events = pullEvents(source);
        KeyTimeOrder order = events.sort(
                codes.keyCount(), program.dependsOnOrder() ? program.inputs().size() : -1);
        List<Ranges> windows = ranges(order);
        for (int input = 0; input < program.inputs().size(); input++) {
            Gaps gaps = new Gaps(events.sortedNulls(input));
            long[][] values = events.takeSorted(input);
            Arrays.setAll(values, word -> gaps.close(values[word]));
            long[][] timed = needsTimes(input) ? new long[][] {values[0], gaps.close(order.times())} : values;
            for (int window = 0; window < windows.size(); window++) {
                List<Integer> requests = requests(input, window);
                if (requests.isEmpty()) {
                    continue;
                }
                Ranges ranges = gaps.close(windows.get(window));
                long[] counts = ranges.lengths();
                for (int request : requests) {
                    Program.Fold fold = fold(request);
                    long[][] words =
                            program.aggregate(fold).slide(fold.kind().dependsOnOrder() ? timed : values, ranges);
                    results.accept(request, withSummaries(request, new States(counts, words)));
                }
            }
        }
    }

    private Timeline pullEvents(EventSource source) {
        Projection projection = codes.keyed(source.raw(), false);
        List<Timeline.Pulled> pulled = new ArrayList<>();
        for (int input = 0; input < program.inputs().size(); input++) {
            Column value = program.inputColumn(input);
            Wire wire = Wire.of(program, input);
            boolean needed = program.needsValues(input);
            pulled.add(new Timeline.Pulled(
                    new Column(value.name(), needed ? wire.type() : SqlType.BOOLEAN), needed ? wire.words() : 0));
            projection.add(
                    value,
                    needed
                            ? codes.encode(projection, input, value)
                            : "CASE WHEN s." + value.sql() + " IS NOT NULL THEN true END");
        }
        if (program.dependsOnOrder()) {
            pulled.add(new Timeline.Pulled(EventColumns.SEQUENCE, 1));
            projection.add(EventColumns.SEQUENCE, "s." + EventColumns.SEQUENCE.sql());
        }
        return Timeline.pull(bench, projection.query(), pulled, source.rawRows());
    }

    private void loadSummaries(Query summaries) {
        Projection projection = codes.keyed(summaries, false);
        List<Timeline.Pulled> pulled = new ArrayList<>();
        for (int fold = 0; fold < program.folds().size(); fold++) {
            for (Column stored : Summaries.state(program, fold)) {
                pulled.add(new Timeline.Pulled(new Column(stored.name(), SqlType.BIGINT), 1));
                boolean coded = !stored.type().equals(SqlType.BIGINT);
                projection.add(
                        stored,
                        coded
                                ? codes.encode(
                                        projection, program.folds().get(fold).input(), stored)
                                : "s." + stored.sql());
            }
        }
        Timeline timeline = Timeline.pull(bench, projection.query(), pulled, codes.keyCount());
        List<Ranges> windows = ranges(timeline.sort(codes.keyCount(), -1));
        IntStream.range(0, windows.size()).forEach(window -> summaryRanges.put(window, windows.get(window)));
        int column = 0;
        for (int fold = 0; fold < program.folds().size(); fold++) {
            long[] counts = timeline.takeSorted(column++)[0];
            long[][] words =
                    new long[program.aggregate(program.folds().get(fold)).width()][];
            for (int word = 0; word < words.length; word++) {
                words[word] = timeline.takeSorted(column++)[0];
            }
            summaryStates.put(fold, new States(counts, words));
        }
    }

    /** Summaries and events never share an instant, and a state that depends on order has its time, so they merge freely. */
    private States withSummaries(int request, States ofEvents) {
        Program.Request wanted = program.requests().get(request);
        Ranges ranges = summaryRanges.get(wanted.window());
        if (ranges == null || ranges.longest() == 0) {
            return ofEvents;
        }
        Aggregate aggregate = program.aggregate(fold(request));
        return requireNonNull(summaryStates.get(wanted.fold()))
                .slide(aggregate, ranges)
                .merge(aggregate, ofEvents);
    }

    /** The ranges of each window. Windows that end alike share the search for their ends. */
    private List<Ranges> ranges(KeyTimeOrder events) {
        ZoneId zone = bench.zone();
        Map<Window, int[]> ends = new HashMap<>();
        return program.windows().stream()
                .map(window -> Ranges.between(
                        Ranges.seek(events, asks, window::start),
                        ends.computeIfAbsent(
                                new Window(window.offset(), Window.ALL_HISTORY, window.inclusive(), window.dated()),
                                endless -> Ranges.seek(events, asks, time -> endless.end(time, zone)))))
                .toList();
    }

    private List<Integer> requests(int input, int window) {
        return IntStream.range(0, program.requests().size())
                .filter(request -> program.requests().get(request).window() == window
                        && fold(request).input() == input)
                .boxed()
                .toList();
    }

    private boolean needsTimes(int input) {
        return program.folds().stream()
                .anyMatch(fold -> fold.input() == input && fold.kind().dependsOnOrder());
    }

    private Program.Fold fold(int request) {
        return program.folds().get(program.requests().get(request).fold());
    }
}
