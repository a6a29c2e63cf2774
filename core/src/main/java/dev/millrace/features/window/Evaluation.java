package dev.millrace.features.window;

import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.kernels.aggregate.States;
import dev.millrace.kernels.window.Gaps;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.Ranges;
import dev.millrace.task.Workbench;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes the state of each request for some rows that ask, from one scan and one sort of the events. */
final class Evaluation {
    /** Takes the states of one request for one bucket of the rows that ask, in that bucket's order. */
    interface Results {
        void accept(int request, States states, Timeline.Bucket asks);
    }

    private final Program program;
    private final ZoneId zone;
    private final Timeline events;
    private final @Nullable Timeline summaries;
    private final List<Aggregate> aggregates;

    /** For each input and each window, the requests on them. */
    private final int[][][] requests;

    /** For each fold, the column of the summaries at which its state starts. */
    private final int[] stateColumns;

    private final boolean[] needsTimes;

    Evaluation(Workbench bench, Program program, Codes codes, EventSource source) {
        this.program = program;
        this.zone = bench.zone();
        this.aggregates = program.folds().stream().map(program::aggregate).toList();
        this.requests = new int[program.inputs().size()][program.windows().size()][0];
        this.needsTimes = new boolean[program.inputs().size()];
        for (int request = 0; request < program.requests().size(); request++) {
            Program.Fold fold = program.foldOf(request);
            int[][] ofInput = requests[fold.input()];
            int window = program.requests().get(request).window();
            ofInput[window] = IntStream.concat(IntStream.of(ofInput[window]), IntStream.of(request))
                    .toArray();
            needsTimes[fold.input()] |= fold.kind().dependsOnOrder();
        }
        this.stateColumns = new int[aggregates.size() + 1];
        for (int fold = 0; fold < aggregates.size(); fold++) {
            stateColumns[fold + 1] =
                    stateColumns[fold] + 1 + aggregates.get(fold).width();
        }
        this.events = source.pullEvents(bench, program, codes);
        this.summaries = source.summaries().isEmpty() ? null : source.pullSummaries(bench, program, codes);
    }

    void answer(Timeline asks, Results results) {
        for (int bucket = 0; bucket < asks.bucketCount(); bucket++) {
            if (!asks.isEmpty(bucket)) {
                Results merged = summaries == null ? results : withSummaries(summaries.sort(bucket, -1), results);
                answer(
                        events.sort(
                                bucket,
                                program.dependsOnOrder() ? program.inputs().size() : -1),
                        asks.sort(bucket, -1),
                        merged);
            }
        }
    }

    private void answer(Timeline.Bucket bucket, Timeline.Bucket asks, Results results) {
        List<Ranges> windows = ranges(bucket.order(), asks.order());
        for (int input = 0; input < requests.length; input++) {
            Gaps gaps = new Gaps(bucket.nulls(input));
            long[][] values = bucket.values(input);
            for (int word = 0; word < values.length; word++) {
                values[word] = gaps.close(values[word]);
            }
            long[][] timed = needsTimes[input]
                    ? new long[][] {values[0], gaps.close(bucket.order().times())}
                    : values;
            for (int window = 0; window < windows.size(); window++) {
                if (requests[input][window].length == 0) {
                    continue;
                }
                Ranges ranges = gaps.close(windows.get(window));
                long[] counts = ranges.lengths();
                for (int request : requests[input][window]) {
                    Aggregate aggregate =
                            aggregates.get(program.requests().get(request).fold());
                    long[][] words =
                            aggregate.slide(program.foldOf(request).kind().dependsOnOrder() ? timed : values, ranges);
                    results.accept(request, new States(counts, words), asks);
                }
            }
        }
    }

    /** Summaries and events never share an instant, and a state that depends on order has its time, so they merge freely. */
    private Results withSummaries(Timeline.Bucket stored, Results results) {
        List<Ranges> windows = new ArrayList<>();
        return (request, ofEvents, asks) -> {
            if (windows.isEmpty()) {
                windows.addAll(ranges(stored.order(), asks.order()));
            }
            Ranges ranges = windows.get(program.requests().get(request).window());
            int fold = program.requests().get(request).fold();
            Aggregate aggregate = aggregates.get(fold);
            results.accept(
                    request,
                    ranges.longest() == 0
                            ? ofEvents
                            : states(stored, fold).slide(aggregate, ranges).merge(aggregate, ofEvents),
                    asks);
        };
    }

    private States states(Timeline.Bucket stored, int fold) {
        long[][] words = new long[aggregates.get(fold).width()][];
        Arrays.setAll(words, word -> stored.values(stateColumns[fold] + 1 + word)[0]);
        return new States(stored.values(stateColumns[fold])[0], words);
    }

    /** The ranges of each window. Windows that end alike share the search for their ends. */
    private List<Ranges> ranges(KeyTimeOrder sorted, KeyTimeOrder asks) {
        Map<Window, int[]> ends = new HashMap<>();
        List<Ranges> ranges = new ArrayList<>();
        for (Window window : program.windows()) {
            Window endless = new Window(window.offset(), Window.ALL_HISTORY, window.inclusive(), window.dated());
            int[] end =
                    ends.computeIfAbsent(endless, unused -> Ranges.seek(sorted, asks, time -> endless.end(time, zone)));
            ranges.add(Ranges.between(Ranges.seek(sorted, asks, window::start), end));
        }
        return ranges;
    }
}
