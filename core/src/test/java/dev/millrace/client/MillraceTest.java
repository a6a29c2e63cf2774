package dev.millrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.Pipeline;
import dev.millrace.Rows;
import dev.millrace.Table;
import dev.millrace.api.Out;
import dev.millrace.error.MillraceException;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.Progress;
import dev.millrace.result.RunSummary;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** One Millrace over many requests, and its mistakes. */
class MillraceTest extends ProjectTest {
    private Millrace millrace;

    @BeforeEach
    void open() {
        project.file("data.csv", "k,x\na,1\nb,2\na,3\n");
        millrace = project.millrace().open();
    }

    @AfterEach
    void close() {
        millrace.close();
    }

    private static int line() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }

    @Test
    void mistakesPointAtTheirCallsAndComeTogether() {
        Table data = millrace.read("data.csv");
        int above = line();
        Table one = data.filter("y > 1");
        Table other = data.slice(0);

        assertThatThrownBy(() -> millrace.write(one.to("out/a.csv"), other.to("out/b.csv")))
                .isInstanceOf(MillraceException.class)
                .hasMessageStartingWith("MillraceTest.java:" + (above + 1) + ": unknown column 'y'")
                .hasMessageContaining("\nMillraceTest.java:" + (above + 2) + ": expected a whole number from 1");
        assertThat(project.path("out")).doesNotExist();
        assertThatThrownBy(() -> data.mutate("a", "1", "b")).hasMessageContaining("'b' has no partner");
        assertThatThrownBy(() -> data.write("data.csv")).hasMessageContaining("never replaces an input");
        assertThatThrownBy(Stream.of("x > 1", "x > 2")
                        .map(test -> data.filter(test).named("same"))
                        .reduce(Table::unionAll)
                        .orElseThrow()::collect)
                .hasMessageContaining("'same' is repeated");
        try (Millrace another = Millrace.local()) {
            assertThatThrownBy(data.join(another.read("data.csv"), "k")::collect)
                    .hasMessageContaining("belongs to another Millrace");
        }
    }

    @Test
    void textIsNeverAParameterOrYaml() {
        project.file("${x}.csv", "!a: b\n1\n");

        assertThat(millrace.read("${x}.csv")
                        .select("!a: b")
                        .mutate("${y}", "'${z} $${z}'")
                        .collect()
                        .texts("${y}"))
                .containsExactly("${z} $${z}");
    }

    @Test
    void aSmallSummaryRunsNoTaskYetSeesEachChangeOfItsFile() {
        project.parquet("p.parquet", "SELECT 1 AS x");
        List<String> ran = new CopyOnWriteArrayList<>();
        try (Millrace watched = project.millrace()
                .progress(new Progress() {
                    @Override
                    public void stageStarted(String stage, int tasks, int cached) {
                        ran.add(stage + " " + (tasks - cached));
                    }
                })
                .open()) {
            Table sum = watched.read("p.parquet").summarise("x", "sum(x)");
            assertThat(sum.collect().longs("x")).containsExactly(1);
            assertThat(sum.collect().longs("x")).containsExactly(1);
            project.parquet("p.parquet", "SELECT 7 AS x");
            assertThat(sum.collect().longs("x")).containsExactly(7);
            project.parquet("p.parquet", "SELECT 2.5::DOUBLE AS x");
            assertThat(sum.collect().doubles("x")).containsExactly(2.5);
        }
        assertThat(ran).containsExactly("p: inspect 1", "p: inspect 0", "p: inspect 1", "p: inspect 1");
    }

    @Test
    void itWorksAgainAfterAFailureAndAfterCleaning() {
        Table data = millrace.read("data.csv");
        Table failing = data.summarise("n", "sum(k::integer)");

        assertThatThrownBy(failing::collect).hasMessageContaining("failed on data.csv, row 1, where k = 'a'");
        assertThatThrownBy(failing::run).hasMessageContaining("failed on data.csv, row 1, where k = 'a'");
        assertThat(data.count().run().targets().get(0).rows()).isEqualTo(1);
        assertThat(millrace.clean().files()).isPositive();
        assertThat(data.count().collect().longs("n")).containsExactly(3);
    }

    @Test
    void outputsOutliveTheTemporaryWorkFolder() {
        Table data = millrace.read("data.csv");
        Path block = data.parquetFiles().get(0);
        RunSummary summary = millrace.write(data.to("out/parts/").partitionBy("k"), data.to("out/all.csv"));
        assertThat(block).exists();

        millrace.close();

        assertThat(block.getParent().getParent().getParent()).doesNotExist();
        assertThat(summary.targets()).extracting(RunSummary.Target::rows).containsExactly(3L, 3L);
        assertThat(project.text("SELECT k, sum(x) FROM 'out/parts/*/*.parquet' GROUP BY k ORDER BY k"))
                .containsExactly("a|4", "b|2");
        assertThat(project.lines("out/all.csv")).hasSize(4);
        assertThatThrownBy(data::collect).hasMessageContaining("has been closed");
    }

    @Test
    void aJoinsSuffixIsTheOtherTablesName() {
        Table data = millrace.read("data.csv");
        Table totals = data.groupBy("k").summarise("x", "sum(x)");

        assertThat(data.join(totals, "k").columns()).containsExactly("k", "x", "x_data");
        assertThat(data.join(totals.named("total"), "k").columns()).containsExactly("k", "x", "x_total");
    }

    @Test
    void aPipelineFileCanBeRunAndBuiltOn() {
        project.file("job/events.csv", "ts,k,y\n2024-01-01T09:00:00,a,5\n2024-01-01T09:00:01,a,6\n")
                .file("job/p.yaml", """
                params: {least: 0}
                timezone: Asia/Tokyo
                tables:
                  data: {read: events.csv, time: ts, key: k, steps: [filter: "y > ${least}"], write: out.csv}
                features:
                  before: {from: data, value: sum(y)}
                """);
        Pipeline file = millrace.load("job/p.yaml");

        Rows rows = file.table("data")
                .features(file.feature("before"))
                .join(millrace.read("data.csv").distinct("k"), "k")
                .arrange("ts")
                .collect();

        assertThat(rows.longs("before")).containsExactly(0, 5);
        assertThat(rows.longs("x")).containsExactly(1, 1);
        assertThat(rows.column("ts", Instant.class)).startsWith(Instant.parse("2024-01-01T00:00:00Z"));
        file.table("data").write("copy.csv");
        assertThat(project.lines("copy.csv")).hasSize(3);
        assertThat(project.path("job/out.csv")).doesNotExist();
        file.set("least", "5").run();
        assertThat(project.lines("job/out.csv")).hasSize(2);
        assertThatThrownBy(file.table("dat").count()::collect).hasMessageContaining("unknown table 'dat'");
        assertThatThrownBy(file.table("data").union(file.set("least", "5").table("data"))::collect)
                .hasMessageContaining("with one set of parameters");
        try (Millrace london =
                project.millrace().timezone(ZoneId.of("Europe/London")).open()) {
            assertThatThrownBy(london.load("job/p.yaml").table("data")::collect)
                    .hasMessageContaining("has the time zone Asia/Tokyo");
        }
    }

    @Test
    void anAuditFindsALeak() {
        project.file("e.csv", "ts,x\n2024-01-01T00:00:01Z,1\n2024-01-01T00:00:02Z,2\n2024-01-01T00:00:03Z,4\n");

        assertThat(millrace.read("e.csv")
                        .time("ts")
                        .mutate("share", "x / sum(x)")
                        .audit(2)
                        .leaks())
                .containsOnlyKeys("share");
    }

    @Test
    void anInterruptedRequestLeavesNothingRunning() {
        Thread caller = Thread.currentThread();
        AtomicLong running = new AtomicLong();
        Table data = millrace.read("data.csv");
        Table slow = data.map(columns -> () -> {
            running.incrementAndGet();
            caller.interrupt();
            Thread.sleep(50);
            running.decrementAndGet();
        });

        assertThatThrownBy(slow::collect).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(running).hasValue(0);
        assertThat(data.count().run().targets()).hasSize(1);
    }

    @Test
    void aRequestThatIsWaitingForItsTurnCanBeInterrupted() {
        Table data = millrace.read("data.csv");
        FutureTask<Rows> waiting = new FutureTask<>(data::collect);
        Thread waiter = new Thread(waiting);

        data.slice(1)
                .map(columns -> () -> {
                    waiter.start();
                    waiter.interrupt();
                    waiter.join(30_000);
                    assertThat(waiting.isDone()).isTrue();
                })
                .collect();

        assertThatThrownBy(waiting::get).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void aStepMayUseAnotherMillraceFromAllItsWorkers() {
        try (Millrace outer = project.millrace().blockRows(1).open()) {
            Table count = millrace.read("data.csv").count();

            assertThat(outer.read("data.csv")
                            .map(columns -> {
                                Out.OfLong n = columns.writeLong("n");
                                return () -> n.set(count.collect().longs("n")[0]);
                            })
                            .collect()
                            .longs("n"))
                    .containsExactly(3, 3, 3);
        }
    }

    @Test
    void aPlanIsComparedWithTheLastRequest() {
        Table counts = millrace.read("data.csv").count("k");
        counts.run();
        project.file("data.csv", "k,x\nc,1\n");

        assertThat(counts.plan()).extracting(PlannedStage::reason).anyMatch(reason -> reason.endsWith("' changed"));
    }

    @Test
    void closedBatchesGiveNoMoreRows() {
        Stream<Rows> batches = millrace.read("data.csv").batches(1);
        Iterator<Rows> rest = batches.iterator();
        assertThat(rest.next().size()).isEqualTo(1);

        batches.close();

        assertThatThrownBy(rest::hasNext).hasMessageContaining("has been closed");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWorkFolderStaysLockedAfterAnotherMillraceWasRefusedIt() throws IOException {
        Millrace.Builder builder = project.millrace().workFolder(Path.of("work"));
        Millrace first = builder.open();
        try (first) {
            assertThatThrownBy(builder::open).hasMessageContaining("is using the work folder");

            Object inode = Files.getAttribute(project.path("work/millrace-v1/lock"), "unix:ino");
            assertThat(Files.readString(Path.of("/proc/locks"))).contains(":" + inode + " ");
        }
        builder.open().close();
    }

    @Test
    void threadsTakeTurnsButAStepCannotWaitForItsOwn() {
        Table data = millrace.read("data.csv");

        assertThat(IntStream.range(0, 8)
                        .parallel()
                        .mapToLong(i ->
                                data.summarise("n", "sum(x) + " + i).collect().longs("n")[0] - i))
                .containsOnly(6L);
        assertThatThrownBy(data.map(columns -> {
                    Out.OfLong n = columns.writeLong("n");
                    return () -> n.set(data.collect().size());
                })::collect)
                .hasMessageContaining("cannot use the Millrace that is running it");
    }
}
