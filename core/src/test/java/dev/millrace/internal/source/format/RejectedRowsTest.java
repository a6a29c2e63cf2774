package dev.millrace.internal.source.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.result.RunSummary;
import dev.millrace.testing.ProjectTest;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class RejectedRowsTest extends ProjectTest {
    @Test
    void eachBadRowIsSetAsideWithItsFileLineAndReason() {
        String text =
                "\nid,note,x\n1,\"two\nlines\",5\n2,y,6,7\n\n3\n4.5,\"a, b\",oops\n5,\"q\"r,8\n6,café,9\n7,fine,10\n";
        project.file("a.csv", text.getBytes(StandardCharsets.ISO_8859_1))
                .file("b.csv", "id,note,x\n8,clean,11\n")
                .parquet("c.parquet", "SELECT unnest(['9', 'ten']) AS id, 'p' AS note, 12 AS x")
                .pipeline("""
                        tables:
                          rows: {read: {path: [a.csv, b.csv, c.parquet], types: {id: integer}, bad_rows: reject}}
                          result: {from: rows, steps: [{mutate: {x: x + 1}}, {drop: note}], write: out/result.csv}
                        """)
                .gives("id,x\n1,6\n7,11\n8,12\n9,13");

        assertThat(project.text("SELECT file, line, reason, row FROM 'rejects/pipeline/rows.csv'"))
                .containsExactly(
                        "a.csv|5|the row has more than the 3 values that the header names|2,y,6,7",
                        "a.csv|7|the row has fewer than the 3 values that the header names|3",
                        "a.csv|8|the value '4.5' in the column 'id' does not fit its type, integer|4.5,\"a, b\",oops",
                        "a.csv|9|a quote is never closed, or has text after it|5,\"q\"r,8",
                        "a.csv|10|the text is not UTF-8|6,caf\uFFFD,9",
                        "c.parquet|2|the value 'ten' in the column 'id' does not fit its type, integer|ten,p,12");
        assertThat(project.run().sources())
                .containsExactly(
                        new RunSummary.Source("rows", 4, 6, Optional.of(project.path("rejects/pipeline/rows.csv"))));
    }

    @Test
    void aCorrectedFileLeavesNoStaleRejects() {
        project.file("data.csv", "x\n1\n\nno\n")
                .reading("{path: data.csv, types: {x: integer}, bad_rows: reject, rejects: bad.jsonl}")
                .run();
        assertThat(project.lines("bad.jsonl"))
                .singleElement()
                .asString()
                .startsWith("{\"file\":\"data.csv\",\"line\":4,");

        project.file("data.csv", "x\n1\n2\n").run();
        assertThat(project.lines("bad.jsonl")).isEmpty();
    }

    @Test
    void aStrayQuoteOrAnExtraEmptyValueCostsOnlyItsOwnRow() {
        project.file(
                        "data.csv",
                        "id,name,city\n1,\"open,x\n2,a,b\n3,Smith, John,\n4,\"c\",5\" pipe\n5,d,\"never\n6,e,f")
                .reading("{path: data.csv, bad_rows: reject}")
                .gives("id,name,city\n2,a,b\n4,c,\"5\"\" pipe\"\n6,e,f");

        assertThat(project.text("SELECT line, row FROM 'rejects/pipeline/result.csv'"))
                .containsExactly("2|1,\"open,x", "4|3,Smith, John,", "6|5,d,\"never");
    }

    /** DuckDB's parallel reader starts its second buffer at this byte, and must guess where a row begins. */
    @ParameterizedTest
    @ValueSource(strings = {"0,1,extra", "0,\"first\nsecond, line\nthird, line\nend\""})
    void anOddRowAtTheEdgeOfABufferLosesNoOtherRow(String odd) {
        String row = "1," + "x".repeat(97) + "\n";
        int before = odd.contains("\"") ? 79_999 : 80_000;
        project.file(
                        "data.csv",
                        "id," + "v".repeat(before == 80_000 ? 4 : 86) + "\n" + row.repeat(before) + odd + "\n"
                                + row.repeat(60_000))
                .reading("{path: data.csv, bad_rows: reject}");

        RunSummary.Source source = project.run().sources().get(0);

        assertThat(source.rejected()).isEqualTo(odd.contains("\"") ? 0 : 1);
        assertThat(source.kept() + source.rejected()).isEqualTo(before + 60_001);
    }

    /** Long enough to cross the reader's buffers. */
    @Test
    void countsAndLinesAddUpInALargeFile() {
        Random random = new Random(7);
        StringBuilder text = new StringBuilder("id,note\r\n");
        List<String> badLines = new ArrayList<>();
        int rows = 300_000;
        for (int row = 0, line = 2; row < rows; row++, line++) {
            int kind = random.nextInt(200);
            if (kind < 3) {
                badLines.add(Integer.toString(line));
            }
            line += kind == 3 || kind == 4 ? 1 : 0;
            text.append(
                    switch (kind) {
                        case 0 -> row + "\r\n";
                        case 1 -> row + ",a,b\r\n";
                        case 2 -> "x" + row + ",a\r\n";
                        case 3 -> row + ",\"a\r\nb\"\r\n";
                        case 4 -> "\r\n" + row + ",a\r\n";
                        default -> row + ",a note that is long enough to fill the buffer\r\n";
                    });
        }
        project.file("data.csv", text.toString()).reading("{path: data.csv, types: {id: integer}, bad_rows: reject}");

        RunSummary summary = project.run();

        assertThat(summary.targets().get(0).rows()).isEqualTo(rows - badLines.size());
        assertThat(summary.sources().get(0).rejected()).isEqualTo(badLines.size());
        assertThat(project.text("SELECT line FROM 'rejects/pipeline/result.csv'"))
                .isEqualTo(badLines);
    }

    @Test
    void aRejectsFileIsRefusedWhereBadRowsStopTheRun() {
        project.file("data.csv", "x\n1\n").reading("{path: data.csv, rejects: bad.csv}");

        assertThat(project.mistake()).contains("'rejects' needs 'bad_rows: reject'");

        // A parameter may choose between the two.
        project.reading("{path: data.csv, bad_rows: fail, rejects: bad.csv}").gives("x\n1");
    }
}
