package dev.millrace.internal.step.stream.book;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

public class OrderBookStreamTest extends ProjectTest {
    private static final String HEADER = "k,ts,seq,snap,side,price,size\n";

    private Project book(String types, String options) {
        return project.pipeline("tables:\n  result:\n    read: {path: data.csv, types: {" + types + "}}\n"
                + "    time: ts\n    key: k\n    order: seq\n    write: out/result.csv\n"
                + "    steps: [order_book: {side: side, price: price, size: size" + options + "}]\n");
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithANaiveBook(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        String type = List.of("integer", "double", "'decimal(20,1)'").get((int) (seed % 3));
        String point = seed % 3 == 0 ? "" : ".5";
        List<String> messages = new ArrayList<>();
        List<String> expected = new ArrayList<>(
                List.of(
                        "k,ts,seq,bid_1,bid_size_1,ask_1,ask_size_1,bid_2,bid_size_2,ask_2,ask_size_2,bid_3,bid_size_3,ask_3,ask_size_3"));
        for (String key : List.of("a", "a key of many bytes")) {
            Map<String, NavigableMap<Integer, Integer>> book =
                    Map.of("bid", new TreeMap<>(Comparator.reverseOrder()), "ask", new TreeMap<>());
            boolean started = false;
            for (int seq = 0; seq < 60; seq++) {
                String stamp = key + "," + Instant.ofEpochSecond(seq / 3) + "," + seq;
                boolean snapshot = seq == 5 || random.nextInt(25) == 0;
                if (snapshot) {
                    started = true;
                    book.values().forEach(Map::clear);
                }
                StringBuilder message = new StringBuilder();
                for (int updates = 1 + random.nextInt(5); updates > 0; updates--) {
                    String side = random.nextBoolean() ? "bid" : "ask";
                    int price = random.nextInt(-6, 7);
                    int size = random.nextInt(3);
                    book.get(side).compute(price, (unused, old) -> size == 0 ? null : size);
                    message.append(stamp + "," + snapshot + "," + side + "," + price + point + "," + size + "\n");
                }
                messages.add(seed % 2 == 0 ? messages.size() : random.nextInt(messages.size() + 1), message.toString());
                if (started) {
                    expected.add(stamp
                            + IntStream.range(0, 3)
                                    .mapToObj(level ->
                                            level(book.get("bid"), level, point) + level(book.get("ask"), level, point))
                                    .collect(joining()));
                }
            }
        }
        book("price: " + type, ", snapshot: snap, depth: 3").file("data.csv", HEADER + String.join("", messages));

        for (long blockRows : new long[] {Project.DEFAULT, 30 + seed}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv")).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    static String level(NavigableMap<Integer, Integer> side, int level, String point) {
        return side.entrySet().stream()
                .skip(level)
                .findFirst()
                .map(entry -> "," + entry.getKey() + point + "," + entry.getValue())
                .orElse(",,");
    }

    @Test
    void withoutSnapshotsTheBookStartsEmptyAndMayBeOneSidedOrCrossed() {
        book("", "").file("data.csv", HEADER + """
                a,2024-01-01,1,,bid,0.0,1
                a,2024-01-01,2,,ask,-1.5,2
                a,2024-01-02,3,,bid,-0.0,0
                """).gives("""
                k,ts,seq,bid_1,bid_size_1,ask_1,ask_size_1
                a,2024-01-01,1,0.0,1,,
                a,2024-01-01,2,0.0,1,-1.5,2
                a,2024-01-02,3,,,-1.5,2
                """);
    }

    @Test
    void noEventsGiveNoRows() {
        book("", "").file("data.csv", HEADER).gives("k,ts,seq,bid_1,bid_size_1,ask_1,ask_size_1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "buy,1.5,1 | a side is 'bid' or 'ask'",
                ",1.5,1 | a side is 'bid' or 'ask'",
                "bid,,1 | a price cannot be null",
                "bid,NaN,1 | a price cannot be NaN",
                "bid,1.5, | a size cannot be null",
                "bid,1.5,-1 | a size cannot be negative"
            })
    void aBadUpdateIsNamed(String update, String cause) {
        book("", "").file("data.csv", HEADER + "a,2024-01-01,1,,ask,2.5,1\na,2024-01-01,2,," + update + "\n");

        assertThat(project.failure()).contains("order_book failed on data.csv, row 2, where k = 'a'", cause);
    }

    @Test
    void mistakesAreFoundFirst() {
        project.file("data.csv", HEADER + "a,2024-01-01,1,true,bid,x,1\n");

        assertThat(book("", ", depth: 0").mistake())
                .contains("'depth' is a whole number", "prices and sizes are numbers");
        assertThat(book("", ", snapshot: snapp").mistake()).contains("Did you mean 'snap'?");
    }
}
