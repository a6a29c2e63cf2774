package dev.millrace.internal.step.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.In;
import dev.millrace.api.Out;
import dev.millrace.api.RowMap;
import dev.millrace.api.testing.Rows;
import dev.millrace.result.RunSummary;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

public class MapTest extends ProjectTest {
    private static final String SHARE = """
            record Share() implements RowMap {
              public Mapper declare(Columns columns) {
                In.OfLong n = columns.readLong("n");
                Out.OfLong share = columns.writeLong("share");
                return () -> share.set(12 / n.get());
              }
            }""";

    private Project steps(String read, String steps) {
        return project.pipeline("code: [src/]\ntables:\n  result: {read: " + read + ", write: out/result.csv, steps: ["
                + steps + "]}\n");
    }

    @Test
    void everyTypeCrossesExactlyWithItsNulls() {
        steps("{path: data.csv, types: {m: 'decimal(12,2)'}}", "map: {class: Echo}, drop: [n, d, b, s, t, m, none]")
                .java("Echo", """
                        record Echo() implements RowMap {
                          public Mapper declare(Columns c) {
                            var n = c.readLong("n"); var d = c.readDouble("d"); var b = c.readBoolean("b");
                            var s = c.readText("s"); var t = c.readInstant("t"); var m = c.readDecimal("m", 3);
                            var none = c.readText("none");
                            var n2 = c.writeLong("n2"); var d2 = c.writeDouble("d2"); var b2 = c.writeBoolean("b2");
                            var s2 = c.writeText("s2"); var t2 = c.writeInstant("t2"); var m2 = c.writeDecimal("m2", 3);
                            return () -> {
                              if (!n.isNull() && none.isNull()) n2.set(n.get() - 1);
                              if (!d.isNull()) d2.set(-d.get());
                              if (!b.isNull()) b2.set(!b.get());
                              if (!s.isNull()) s2.set(s.get() + "é");
                              if (!t.isNull()) t2.set(t.get().plusNanos(1));
                              if (!m.isNull()) m2.set(m.get().add(BigDecimal.valueOf(m.unscaled() % 100, 3)));
                            };
                          }
                        }""")
                .file("data.csv", """
                        id,n,d,b,s,t,m,none
                        1,9223372036854775807,0.5,true,ten bytes!,2024-01-01T00:00:00.000000001Z,1.25,
                        2,,,,,,,
                        3,0,-2.5,false,twelve bytes,1969-12-31T23:59:59Z,-0.01,
                        4,1,1.5,true,much more than twelve bytes,,,
                        """)
                .givesInOrder("""
                        id,n2,d2,b2,s2,t2,m2
                        1,9223372036854775806,-0.5,false,ten bytes!é,2024-01-01T00:00:00.000000002Z,1.300
                        2,,,,,,
                        3,-1,2.5,true,twelve bytesé,1969-12-31T23:59:59.000000001Z,-0.020
                        4,0,-1.5,false,much more than twelve bytesé,,
                        """);
    }

    @Test
    void rowsKeepTheirColumnsAcrossChunksAndAfterAJoin() {
        project.parquet("data.parquet", "SELECT i, i % 5 AS n FROM range(7000) t(i)")
                .java("Share", SHARE)
                .pipeline("""
                        code: [src/]
                        tables:
                          some: {read: data.parquet, steps: [filter: i % 3 = 0, select: [i], mutate: {hit: i}]}
                          result:
                            read: data.parquet
                            steps: [join: {with: some, by: i}, map: {class: Share, bad_rows: reject}, filter: i >= 10]
                            write: out/result.csv
                        """);

        for (long blockRows : new long[] {Project.DEFAULT, 2500}) {
            project.run(blockRows);
            assertThat(project.text("SELECT count(*), count_if(share = 12 // n) FROM 'out/result.csv'"))
                    .containsExactly("5592|5592");
        }
    }

    @Test
    void aRowThatThrowsStopsTheRunWithTheLineAndTheRow() {
        steps("data.csv", "map: {class: Share}").java("Share", SHARE).file("data.csv", "n\n4\n0\n");

        assertThat(project.failure())
                .contains(
                        "Share failed on data.csv, row 2, where n = '0': src/Share.java:5 threw ArithmeticException: / by zero.")
                .contains("bad_rows: reject");
    }

    @Test
    void rejectedRowsJoinThoseOfTheFilesAndAreCounted() {
        steps("{path: data.csv, types: {n: integer}, bad_rows: reject}", "map: {class: Share}")
                .java("Share", SHARE)
                .file("data.csv", "id,n\na,4\nb,0\nc,x\nd,\ne,6\n");
        assertThat(project.plan()).isNotEmpty();

        project.gives("id,n,share\na,4,3\ne,6,2");
        RunSummary.Source counts = project.run().sources().get(0);
        assertThat(List.of(counts.kept(), counts.rejected())).containsExactly(2L, 3L);
        assertThat(project.text("SELECT file, reason, row FROM 'rejects/pipeline/result.csv' WHERE line IS NULL"))
                .containsExactly(
                        "data.csv|src/Share.java:5 threw ArithmeticException: / by zero, on data.csv, row 2|{\"id\":\"b\",\"n\":0}",
                        "data.csv|src/Share.java:5 threw IllegalStateException: 'n' is null; ask isNull() before getting it, on data.csv, row 3|{\"id\":\"d\",\"n\":null}");
    }

    @Test
    void aMapIsSetUpOnceInEachWorker() {
        steps("data.csv", "map: {class: Once}, summarise: {few: count(distinct id) <= 2, once: max(set_ups)}")
                .java("Once", """
                        class Once implements RowMap {
                          String id; long setUps;
                          public void setUp() { id = UUID.randomUUID().toString(); setUps++; }
                          public Mapper declare(Columns c) {
                            var name = c.writeText("id"); var count = c.writeLong("set_ups");
                            return () -> { name.set(id); count.set(setUps); };
                          }
                        }""")
                .file("data.csv", "n\n1\n2\n3\n4\n5\n6\n")
                .gives("few,once\ntrue,1");
    }

    @Test
    void columnsAreCheckedBeforeAnyRowIsRead() {
        steps("data.csv", "map: {class: Share}").java("Share", SHARE);

        assertThat(project.file("data.csv", "m\n1\n").mistake())
                .contains("Share reads the unknown column 'n'. Did you mean 'm'?");
        assertThat(project.file("data.csv", "n\n1.5\n").mistake())
                .contains("Share reads 'n' as integers, but 'n' is double");
        assertThat(project.file("data.csv", "n,Share\n1,1\n").mistake()).contains("there is already such a column");
    }

    @Test
    void aDecimalIsNeverRounded() throws Exception {
        RowMap half = columns -> {
            In.OfDecimal whole = columns.readDecimal("whole", 2);
            Out.OfDecimal result = columns.writeDecimal("half", 2);
            return () -> result.set(whole.get().divide(BigDecimal.valueOf(2)));
        };

        assertThat(Rows.of("whole").add(3).map(half).column("half")).containsExactly(new BigDecimal("1.50"));
        assertThatThrownBy(() -> Rows.of("whole").add(new BigDecimal("0.01")).map(half))
                .hasMessageContaining("cannot hold 0.005");
    }
}
