package dev.millrace.internal.step.stream.book;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.result.AuditFindings;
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
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Order books over tables with {@code known_at}. */
public class LateUpdatesTest extends ProjectTest {
    private static final String HEADER = "k,ts,seq,seen,snap,side,price,size\n";
    private static final String TABLES = """
            tables:
              books:
                read: {path: data.csv, types: {ts: epoch_s, seen: epoch_s}}
                time: ts
                key: k
                order: seq
                known_at: seen
                steps: [order_book: {side: side, price: price, size: size, snapshot: snap, depth: 2}]
            """;

    /** Four messages share each second, so {@code seq} alone gives the order in which they happened. */
    private record Update(int seq, int seen, boolean snapshot, String side, int price, int size) {
        int second() {
            return seq / 4;
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 4));
    }

    private static List<Update> randomUpdates(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Update> updates = new ArrayList<>();
        for (int seq = 0; seq < 48; seq++) {
            boolean snapshot = seq == 2 || random.nextInt(10) == 0;
            int seen = seq / 4 + random.nextInt(4);
            for (int rows = 1 + random.nextInt(4); rows > 0; rows--) {
                // Some messages arrive in parts.
                seen += random.nextInt(6) == 0 ? 1 : 0;
                String side = random.nextBoolean() ? "bid" : "ask";
                updates.add(new Update(seq, seen, snapshot, side, random.nextInt(4), random.nextInt(3)));
            }
        }
        return updates;
    }

    /** The two best levels after some updates, which are in the order in which they happened. */
    private static String naiveBook(List<Update> updates) {
        int snapshot = updates.stream()
                .filter(Update::snapshot)
                .mapToInt(Update::seq)
                .max()
                .orElseThrow();
        Map<String, NavigableMap<Integer, Integer>> book =
                Map.of("bid", new TreeMap<>(Comparator.reverseOrder()), "ask", new TreeMap<>());
        for (Update update : updates) {
            if (update.seq() >= snapshot) {
                book.get(update.side())
                        .compute(update.price(), (price, old) -> update.size() == 0 ? null : update.size());
            }
        }
        StringBuilder levels = new StringBuilder();
        for (int level = 0; level < 2; level++) {
            levels.append(OrderBookStreamTest.level(book.get("bid"), level, ""))
                    .append(OrderBookStreamTest.level(book.get("ask"), level, ""));
        }
        return levels.toString();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachBookIsWhatTheUpdatesSoFarMakeInTheirOwnOrder(long seed) {
        List<Update> updates = randomUpdates(seed);
        // An order that is no integer is held as text, in which 10.5 would come before 9.5.
        String point = seed % 2 == 0 ? "" : ".5";
        List<String> expected = new ArrayList<>(
                List.of("k,ts,seq,seen,bid_1,bid_size_1,ask_1,ask_size_1,bid_2,bid_size_2,ask_2,ask_size_2"));
        for (List<Integer> message : updates.stream()
                .map(update -> List.of(update.seen(), update.seq()))
                .distinct()
                .toList()) {
            int seen = message.get(0);
            List<Update> known = updates.stream()
                    .filter(update -> update.seen() < seen || (update.seen() == seen && update.seq() <= message.get(1)))
                    .toList();
            if (known.stream().anyMatch(Update::snapshot)) {
                Update newest = known.get(known.size() - 1);
                expected.add("a," + Instant.ofEpochSecond(newest.second()) + "," + newest.seq() + point + ","
                        + Instant.ofEpochSecond(seen) + naiveBook(known));
            }
        }
        project.pipeline(TABLES + "    write: out/result.csv\n")
                .file(
                        "data.csv",
                        updates.stream()
                                .map(update -> "a," + update.second() + "," + update.seq() + point + ","
                                        + update.seen() + "," + update.snapshot() + "," + update.side() + ","
                                        + update.price() + "," + update.size())
                                .collect(joining("\n", HEADER, "\n")));

        for (long blockRows : new long[] {Project.DEFAULT, 20 + seed}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv")).containsExactlyInAnyOrderElementsOf(expected);
        }
        passesAudit("books", "bid_1");
    }

    @Test
    void aFeatureSeesALateUpdateOnceItIsKnownUnlessANewerOneHasReplacedIt() {
        project.file("data.csv", HEADER + """
                        a,10,1,10,true,bid,100,1
                        a,20,2,45,false,bid,101,2
                        a,30,3,55,false,bid,102,3
                        a,40,4,40,false,bid,102,0
                        """)
                .file("asking.csv", "k,asked\na,41\na,46\na,56\n")
                .pipeline(TABLES + """
                          result:
                            read: {path: asking.csv, types: {asked: epoch_s}}
                            time: asked
                            steps: [features: [best], select: [asked, best]]
                            write: out/result.csv
                        features:
                          best: {from: books, value: bid_1}
                        """)
                .gives("asked,best\n1970-01-01T00:00:41Z,100\n1970-01-01T00:00:46Z,101\n1970-01-01T00:00:56Z,101");
        passesAudit("result", "best");
    }

    private void passesAudit(String table, String column) {
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            AuditFindings findings = runner.audit(table, 4);
            assertThat(findings.passed()).as(findings.toString()).isTrue();
            assertThat(findings.sound()).contains(column);
        }
    }
}
