package dev.millrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.BadRows;
import dev.millrace.Input;
import dev.millrace.Millrace;
import dev.millrace.Rows;
import dev.millrace.Table;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows on their way in and out. */
public class RowsTest extends ProjectTest {
    enum Side {
        BUY,
        SELL
    }

    record Everything(
            long id,
            Integer small,
            double real,
            Boolean flag,
            String text,
            Side side,
            BigDecimal price,
            LocalDate day,
            Instant at) {}

    record Delay(String dest, Double depDelay) {}

    private Millrace millrace;

    @BeforeEach
    void open() {
        millrace = project.millrace().open();
    }

    @AfterEach
    void close() {
        millrace.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {Project.DEFAULT, 2, 1})
    void aGroupedMeanComesBackAsRecords(long blockRows) {
        project.file("f-1.csv", "dest,dep_delay\nA,1\nB,NA\nA,4\n").file("f-2.csv", "dest,dep_delay\nC,7\n,2\nA,10\n");
        try (Millrace sized = project.millrace().blockRows(blockRows).open()) {
            assertThat(sized.read("f-*.csv")
                            .groupBy("dest")
                            .summarise("dep_delay", "avg(dep_delay)")
                            .arrange("dest desc")
                            .collect(Delay.class))
                    .containsExactly(
                            new Delay("C", 7.0), new Delay("B", null), new Delay("A", 5.0), new Delay(null, 2.0));
        }
    }

    @Test
    void recordsKeepEveryValue() {
        List<Everything> records = List.of(
                new Everything(
                        Long.MIN_VALUE,
                        -1,
                        Double.NaN,
                        true,
                        "it's a long ${text} with é",
                        Side.SELL,
                        new BigDecimal("-12345678901234567890.50"),
                        LocalDate.of(1, 2, 3),
                        Instant.parse("1969-12-31T23:59:59.999999999Z")),
                new Everything(2, null, -0.0, null, null, null, null, null, null),
                new Everything(
                        3,
                        0,
                        1e300,
                        false,
                        "",
                        Side.BUY,
                        new BigDecimal("0.01"),
                        LocalDate.of(2024, 2, 29),
                        Instant.EPOCH));

        Table table = millrace.table(Everything.class, records);

        assertThat(table.collect(Everything.class)).isEqualTo(records);
        assertThat(millrace.table(table.collect()).batches(2).flatMap(batch -> batch.as(Everything.class).stream()))
                .isEqualTo(records);
        assertThat(millrace.table(Everything.class, List.of()).collect().names())
                .hasSize(9);
        table.slice(1).select("price", "day", "at").write("out.csv");
        assertThat(project.lines("out.csv"))
                .endsWith("-12345678901234567890.50,0001-02-03,1969-12-31T23:59:59.999999999Z");
    }

    @Test
    void arraysAreCopiedAndComeBackTyped() {
        long[] ids = {1, 2};
        Rows given = Rows.empty()
                .with("id", ids)
                .with("x", new double[] {0.5, 1.5})
                .with("name", new String[] {"a", null})
                .with("blob", new byte[][] {{0, -1}, null})
                .with("far", new Instant[] {Instant.parse("9999-12-31T00:00:00Z"), null});
        ids[0] = 99;

        Rows rows = millrace.table(given)
                .mutate("total", "sum(id)", "half", "nullif(x, 0.5)", "pair", "[id, 3]", "none", "null")
                .arrange("id")
                .collect();

        assertThat(rows.longs("ID")).containsExactly(1, 2);
        assertThat(rows.longs("total")).containsExactly(3, 3);
        assertThat(rows.doubles("id")).containsExactly(1, 2);
        assertThat(rows.doubles("half", -1)).containsExactly(-1, 1.5);
        assertThat(rows.texts("name")).containsExactly("a", null);
        assertThat(rows.texts("pair")).containsExactly("[1, 3]", "[2, 3]");
        assertThat(rows.column("blob", byte[].class).get(0)).containsExactly(0, -1);
        assertThat(rows.column("far", Instant.class)).containsExactly(Instant.parse("9999-12-31T00:00:00Z"), null);
        assertThat(rows.column("none", Long.class)).containsExactly(null, null);
        assertThat(rows.type("x")).isEqualTo(Double.class);
        assertThatThrownBy(() -> rows.doubles("half")).hasMessageContaining("'half' is null in row 1");
        assertThatThrownBy(() -> rows.longs("x")).hasMessageContaining("'x' is double, which cannot be read as long");
        assertThatThrownBy(() -> rows.longs("totl")).hasMessageContaining("Did you mean 'total'?");
        assertThatThrownBy(() -> rows.as(Delay.class)).hasMessageContaining("Delay needs the column 'dest'");
        assertThatThrownBy(() -> given.with("y", new int[3]))
                .hasMessageContaining("'y' has 3 values, but the other columns have 2");
        assertThatThrownBy(() -> given.with("X", new int[2])).hasMessageContaining("already a column 'X'");
        assertThatThrownBy(() -> given.with("y", new Object[2])).hasMessageContaining("which no column can hold");
    }

    @Test
    void aSumTooLargeForALongIsRefused() {
        Table sum = millrace.table(Rows.empty().with("x", new long[] {Long.MAX_VALUE, 1}))
                .summarise("total", "sum(x)");

        assertThatThrownBy(sum::collect)
                .hasMessageContaining("'total' failed")
                .hasMessageContaining("9223372036854775808");
        assertThat(sum.mutate("total", "total::decimal(38, 0)").collect().column("total", BigDecimal.class))
                .containsExactly(new BigDecimal("9223372036854775808"));
    }

    @Test
    void aValueThatCannotCrossIsRefusedRatherThanChanged() {
        Table row = millrace.table(Rows.empty().with("x", new int[] {1}));

        for (String type : List.of("date", "timestamp", "timestamptz", "timestamp_ns")) {
            assertThatThrownBy(row.mutate("end", "'infinity'::" + type)::collect)
                    .hasMessageContaining("'end' failed")
                    .hasMessageContaining("it is infinite");
        }
        assertThatThrownBy(() -> Rows.empty().with("s", new String[] {"😀", "😀".substring(1)}))
                .hasMessageContaining("half of a surrogate pair in row 2");
    }

    @Test
    void aDecimalWithNoWholeDigitsIsPrintedWithItsZero() {
        Rows rows = millrace.table(Rows.empty().with("x", new long[] {1}))
                .mutate("share", "-0.25::decimal(2,2)")
                .collect();

        assertThat(rows.toString()).contains("-0.25");
    }

    @Test
    void aVeryLongValueIsPrintedCut() {
        assertThat(Rows.empty().with("s", new String[] {"😀".repeat(201)}).toString())
                .endsWith("\n" + "😀".repeat(45) + "...\n");
    }

    @Test
    void aTimestampWithoutAnOffsetIsReadInTheZone() {
        project.parquet(
                "t.parquet",
                "SELECT TIMESTAMP '2024-01-01 09:00' AS at, TIMESTAMP_NS '2024-01-01 09:00:00.000000001' AS exact");
        try (Millrace tokyo =
                project.millrace().timezone(ZoneId.of("Asia/Tokyo")).open()) {
            Rows rows = tokyo.read("t.parquet").collect();

            assertThat(rows.column("at", Instant.class)).containsExactly(Instant.parse("2024-01-01T00:00:00Z"));
            assertThat(rows.column("exact", Instant.class))
                    .containsExactly(Instant.parse("2024-01-01T00:00:00.000000001Z"));
        }
    }

    @Test
    void batchesAreFullInOrderAndUnmovedByLaterWork() {
        project.parquet("n.parquet", "SELECT i FROM range(130000) t(i)");
        Table numbers = millrace.read("n.parquet");
        List<Integer> sizes = new ArrayList<>();
        AtomicLong next = new AtomicLong(129_999);

        try (Stream<Rows> batches = numbers.arrange("i desc").batches(50_000)) {
            batches.forEach(batch -> {
                sizes.add(batch.size());
                assertThat(LongStream.of(batch.longs("i")).allMatch(i -> i == next.getAndDecrement()))
                        .isTrue();
                project.parquet("n.parquet", "SELECT " + sizes.size() + " AS i");
                assertThat(numbers.collect().longs("i")).containsExactly(sizes.size());
            });
        }

        assertThat(sizes).containsExactly(50_000, 50_000, 30_000);
    }

    @Test
    void twoStreamsOfOneTableKeepTheirOwnPlace() {
        Table table = millrace.table(Rows.empty().with("x", new int[] {1, 2}));
        try (Stream<Rows> outer = table.batches(1)) {
            assertThat(outer.map(batch -> batch.longs("x")[0] * table.batches(1).count())
                            .toList())
                    .containsExactly(2L, 4L);
        }
    }

    @Test
    void aTablePrintsItsSizeGroupsShardsAndFirstRows() {
        project.file("a.csv", "k,x\na,1\nb,\n").file("b.csv", "k,x\na,3\nc,4\nc,5\n");
        Table table = millrace.read("a.csv", "b.csv").filter("x is distinct from 5");

        assertThat(table.mutate("x", "x * 10")
                        .filter("x is distinct from 30")
                        .groupBy("k")
                        .preview(2))
                .hasToString("""
                3 rows, 2 columns, 3 groups by k, 2 shards of 1 to 2 rows
                k           x
                text  integer
                ----  -------
                a          10
                b        null
                ... and 1 more row
                """);
        assertThat(table.filter("k = 'c'").collect()).hasToString("""
                1 row, 2 columns
                k           x
                text  integer
                ----  -------
                c           4
                """);
    }

    @Test
    void rejectedRowsAreWrittenWhenTheRestAreCollected() {
        project.file("data.csv", "x\n1\nlots\n");

        assertThat(millrace.read(Input.of("data.csv").type("x", "integer").badRows(BadRows.REJECT))
                        .collect()
                        .longs("x"))
                .containsExactly(1);
        assertThat(project.lines("rejects/java/data.csv"))
                .hasSize(2)
                .last()
                .asString()
                .contains("lots");
    }
}
