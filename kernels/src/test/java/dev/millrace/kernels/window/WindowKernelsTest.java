package dev.millrace.kernels.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class WindowKernelsTest {
    private record Row(int arrival, int key, long time, long tie) {}

    @Property(seed = "1", tries = 300)
    void ordersRowsAsAStableSortDoes(@ForAll long seed, @ForAll boolean withTies, @ForAll boolean inTimeOrder) {
        List<Row> rows = rows(new Random(seed), inTimeOrder);
        KeyTimeOrder order = order(rows, withTies);
        long[] arrivals = LongStream.range(0, rows.size()).toArray();

        List<Row> expected = new ArrayList<>(rows);
        expected.sort(Comparator.comparingInt(Row::key)
                .thenComparingLong(Row::time)
                .thenComparingLong(row -> withTies ? row.tie() : 0));

        assertThat(order.arrange(arrivals))
                .containsExactly(expected.stream().mapToLong(Row::arrival).toArray());
        assertThat(order.times())
                .containsExactly(expected.stream().mapToLong(Row::time).toArray());
        assertThat(order.restore(order.arrange(arrivals))).containsExactly(arrivals);
    }

    /** The times are spread evenly, crowded at every scale, or at the very ends of their range. */
    @Property(seed = "4", tries = 200)
    void groupsTheRowsOfSeveralPiecesAsAStableSortDoes(@ForAll long seed, @ForAll boolean withTies) {
        Random random = new Random(seed);
        int shape = random.nextInt(4);
        List<Row> rows = new ArrayList<>();
        List<KeyGroups.Piece> pieces = new ArrayList<>();
        List<Row[]> bySlot = new ArrayList<>();
        for (int piece = random.nextInt(3); piece >= 0; piece--) {
            KeyBuckets buckets = new KeyBuckets(1);
            int[] keys = new int[(int) buckets.slotsFor(4500)];
            bySlot.add(new Row[keys.length]);
            for (int i = random.nextInt(4500); i > 0; i--) {
                long any = random.nextLong();
                long time = new long[] {any, any >> random.nextInt(64), any % 5, rows.size() / 3}[shape];
                Row row = new Row(rows.size(), random.nextInt(6), time, random.nextInt(4));
                int[] key = {row.key()};
                int[] slot = new int[1];
                buckets.assign(key, 1, slot);
                keys[slot[0]] = key[0];
                bySlot.get(pieces.size())[slot[0]] = row;
                rows.add(row);
            }
            pieces.add(new KeyGroups.Piece(buckets, keys));
        }
        KeyGroups groups = new KeyGroups(pieces, 1, 3);
        Function<ToLongFunction<Row>, long[]> grouped = field -> {
            long[] column = new long[groups.size()];
            groups.group(
                    piece -> Stream.of(bySlot.get(piece))
                            .mapToLong(row -> row == null ? 0 : field.applyAsLong(row))
                            .toArray(),
                    column);
            return column;
        };

        KeyTimeOrder order = groups.order(grouped.apply(Row::time), withTies ? grouped.apply(Row::tie) : null);

        List<Row> expected = rows.stream()
                .filter(row -> row.key() % 2 == 1)
                .sorted(Comparator.comparingInt(Row::key)
                        .thenComparingLong(Row::time)
                        .thenComparingLong(row -> withTies ? row.tie() : 0))
                .toList();
        assertThat(order.arrange(grouped.apply(Row::arrival)))
                .isEqualTo(expected.stream().mapToLong(Row::arrival).toArray());
        assertThat(order.times())
                .isEqualTo(expected.stream().mapToLong(Row::time).toArray());
        List<BitSet> marked =
                bySlot.stream().map(WindowKernelsTest::withTieZero).toList();
        assertThat(order.arrange(groups.positionsOf(marked))).isEqualTo(withTieZero(expected.toArray(Row[]::new)));
    }

    private static BitSet withTieZero(Row[] rows) {
        BitSet found = new BitSet();
        for (int i = 0; i < rows.length; i++) {
            found.set(i, rows[i] != null && rows[i].tie() == 0);
        }
        return found;
    }

    @Property(seed = "2", tries = 300)
    void rangesHoldExactlyTheEventsWithAValueInEachWindow(@ForAll long seed) {
        Random random = new Random(seed);
        List<Row> events = rows(random, false);
        List<Row> asks = rows(random, false);
        int length = random.nextInt(30);
        BitSet missing = new BitSet();
        double share = random.nextInt(3) / 2.0;
        events.stream().filter(event -> random.nextDouble() < share).forEach(event -> missing.set(event.arrival()));

        KeyTimeOrder eventOrder = order(events, false);
        KeyTimeOrder askOrder = order(asks, false);
        NullCompaction compaction = new NullCompaction(eventOrder.arrange(missing));
        long[] arrivals = compaction.compact(
                eventOrder.arrange(LongStream.range(0, events.size()).toArray()));
        RowRanges ranges = compaction.compact(new RowRanges(
                RowRanges.seek(eventOrder, askOrder, time -> time - length),
                RowRanges.seek(eventOrder, askOrder, time -> time)));

        long[] places = askOrder.restore(LongStream.range(0, asks.size()).toArray());
        for (Row ask : asks) {
            int place = (int) places[ask.arrival()];
            long[] expected = events.stream()
                    .filter(event -> event.key() == ask.key() && !missing.get(event.arrival()))
                    .filter(event -> event.time() >= ask.time() - length && event.time() < ask.time())
                    .sorted(Comparator.comparingLong(Row::time))
                    .mapToLong(Row::arrival)
                    .toArray();
            assertThat(Arrays.copyOfRange(arrivals, ranges.start(place), ranges.end(place)))
                    .containsExactly(expected);
        }
    }

    @Property(seed = "3", tries = 300)
    void chainsHoldEachRowOnceAndOnlyMoveForward(@ForAll long seed) {
        KeyTimeOrder asks = order(rows(new Random(seed), false), false);
        LongUnaryOperator start = time -> time < 0 ? time : time % 7;

        List<int[]> chains = MonotonicWindowChains.of(asks, List.of(start, time -> time + 7));

        assertThat(chains.stream().flatMapToInt(IntStream::of).sorted().toArray())
                .isEqualTo(IntStream.range(0, asks.size()).toArray());
        assertThat(chains).hasSizeLessThanOrEqualTo(3);
        for (int[] chain : chains) {
            KeyTimeOrder some = asks.only(chain);
            for (int key = 0; key < asks.keyCount(); key++) {
                int first = asks.start(key);
                int end = asks.start(key + 1);
                long[] times = Arrays.copyOfRange(some.times(), some.start(key), some.start(key + 1));
                assertThat(times)
                        .isEqualTo(IntStream.of(chain)
                                .filter(place -> place >= first && place < end)
                                .mapToLong(place -> asks.times()[place])
                                .toArray());
                assertThat(LongStream.of(times).map(start).toArray()).isSorted();
            }
        }
    }

    private static List<Row> rows(Random random, boolean inTimeOrder) {
        int size = random.nextInt(5) == 0 ? 0 : random.nextInt(300);
        return IntStream.range(0, size)
                .mapToObj(arrival -> new Row(
                        arrival,
                        random.nextInt(3) * 2,
                        inTimeOrder ? arrival / 9 : random.nextInt(-20, 20),
                        random.nextInt(4)))
                .toList();
    }

    private static KeyTimeOrder order(List<Row> rows, boolean withTies) {
        return KeyTimeOrder.of(
                rows.size(),
                6,
                rows.stream().mapToInt(Row::key).toArray(),
                rows.stream().mapToLong(Row::time).toArray(),
                withTies ? rows.stream().mapToLong(Row::tie).toArray() : null);
    }
}
