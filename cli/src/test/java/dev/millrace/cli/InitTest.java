package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InitTest extends ProjectTest {
    private static final String SALES = """
            order_id,refunded,sold,note,shop,amount,paid,zip
            1,,2024-01-01 09:00,a,north,1.5,true,00501
            2,2024-02-01 09:00,2024-01-01 09:00:30,b,north,NA,false,00502
            3,,2024-01-02 09:00,c,south,4,true,00503
            4,,2024-01-03 09:00,NA,north,2.5,true,00504
            """;

    private final StringWriter err = new StringWriter();

    @Test
    void theStarterSpellsOutTheTypesAndGuessesTimeAndKey() {
        project.file("data/Sales 2024.csv", SALES);
        assertThat(init("data/Sales 2024.csv")).isZero();
        assertThat(err.toString()).contains("4 rows of 8 columns", "millrace show", "sales_2024");
        assertThat(project.filesIn("")).containsExactly("data/Sales 2024.csv", "pipeline.yaml");
        assertThat(settings())
                .containsSequence(
                        "path: data/Sales 2024.csv",
                        "types:",
                        "order_id: integer",
                        "refunded: timestamp",
                        "sold: timestamp",
                        "note: text",
                        "shop: text",
                        "amount: double",
                        "paid: boolean",
                        "zip: text",
                        "time: sold",
                        "key: shop");
        checkStarter("sales_2024", "data/*.csv");
        assertThat(project.lines("out/sales_2024_summary.csv"))
                .containsExactlyInAnyOrder("shop,rows,mean", "north,2,2.0", "south,1,4.0");
        assertThat(project.text("SELECT recent_rows, label FROM 'out/sales_2024_training.parquet' ORDER BY sold"))
                .containsExactly("0|1", "1|0", "0|0");
    }

    @Test
    void oddNamesAndValuesSurvive() {
        String file = "a: #'${x}' [1].csv";
        project.file(file, """
                "when, ""exactly""\",${user}_id,label,rows,null,007,"two
                lines\u0007\\",$${a},größe ✅,huge,empty,nanos,a: b #c
                2024-01-01,7,a,1,x,x,x,x,x,123456789012345678901234567890,,,NA
                2024-01-02,7,b,2,x,x,x,x,x,1,,2024-01-01 00:00:00.123456789,NA
                2024-01-20,8,c,3,x,x,x,x,x,2,,,
                """);
        assertThat(init(file)).as("%s", err).isZero();
        assertThat(settings()).contains("time: 'when, \"exactly\"'", "key: '$${user}_id'", "nanos: timestamp");
        assertThat(project.lines("pipeline.yaml"))
                .anyMatch(line -> line.contains("## huge has integers of more than 64 bits"))
                .anyMatch(line -> line.contains("## empty has no values"));
        checkStarter("a_x_1", "*.csv");
    }

    @Test
    void parquetKeepsItsOwnTypes() {
        project.parquet("t.parquet", """
                SELECT i::INTEGER AS small, 0.1::FLOAT AS single, 1.25::DECIMAL(9,2) AS price, [i] AS list,
                  {'a\nb': i} AS struct, 'ab'::BLOB AS bytes, TIME '09:00' AS clock, i::UBIGINT AS wide, i AS " spaced ",
                  '550e8400-e29b-41d4-a716-446655440000'::UUID AS uuid, DATE '1500-01-01' AS ancient,
                  TIMESTAMP_NS '2024-01-01 00:00:00.000000001' AS "local", 'NA' AS country, '' AS blank
                FROM range(3) t(i)
                """);
        assertThat(init("t.parquet")).as("%s", err).isZero();
        assertThat(settings())
                .contains("price: 'decimal(9,2)'", "time: local")
                .noneMatch(line -> line.startsWith("small"));
        checkStarter("t", "t.parquet");
    }

    @Test
    void shapesAreRead() {
        project.file("zones.geojson", """
                {"type": "FeatureCollection", "features": [{"type": "Feature",
                  "properties": {"name": "007", "people": 5, "share": 0.5, "big": true, "since": "2024-01-01", "none": null},
                  "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}}]}
                """);
        assertThat(init("zones.geojson")).as("%s", err).isZero();
        checkStarter("zones", "zones.geojson");
    }

    @Test
    void aFolderAndAFileWithNoRowsAreRead() throws IOException {
        project.file("days/year=2024/a.csv", "x\n1\n").file("days/year=2025/a.csv", "x,y\n2,2.5\n");
        assertThat(init("days")).as("%s", err).isZero();
        checkStarter("days", "days");

        Files.delete(project.path("pipeline.yaml"));
        project.file("header.csv", "a,b\n");
        assertThat(init("header.csv")).as("%s", err).isZero();
        checkStarter("header", "header.csv");
    }

    @Test
    void optionsAreUsedAndCopied() {
        project.file("t.csv", "Day,at,n\n01/02/2024,1704067200,1\n");
        assertThat(init("t.csv", "--type", "day=date(%d/%m/%Y)", "--type", "at=epoch_s"))
                .isZero();
        assertThat(settings()).contains("Day: 'date(%d/%m/%Y)'", "at: epoch_s", "n: integer", "time: at");
        project.run();
        assertThat(project.text("SELECT Day FROM 'out/t_result.parquet'")).containsExactly("2024-02-01");
    }

    @Test
    void anEncodingIsUsedAndCopied() {
        project.file("z.geojson", """
                {"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"name": "é"}, "geometry": null}]}
                """.getBytes(ISO_8859_1));
        assertThat(init("z.geojson", "--encoding", "ISO-8859-1")).as("%s", err).isZero();
        project.run();
        assertThat(project.text("SELECT name FROM 'out/z_result.parquet'")).containsExactly("é");
    }

    @Test
    void nothingIsOverwritten() {
        project.file("t.csv", SALES).pipeline("mine");
        assertThat(init("t.csv")).isEqualTo(2);
        assertThat(err.toString()).contains("exists already", "--output");
        assertThat(project.lines("pipeline.yaml")).containsExactly("mine");
    }

    @Test
    void badDataGetsTheReadersMessageAndNoPipeline() throws IOException {
        project.file("t.csv", "a,b\n1,2\n3,4,5\n6,7\n");
        String ofARun = project.reading("t.csv").failure();
        Files.delete(project.path("pipeline.yaml"));

        assertThat(init("t.csv")).isEqualTo(1);
        assertThat(err.toString()).startsWith("error: " + ofARun);
        assertThat(project.path("pipeline.yaml")).doesNotExist();

        assertThat(init("t.csv", "--bad-rows", "reject")).isZero();
        assertThat(project.path("rejects")).doesNotExist();
        project.run();
        assertThat(project.text("SELECT a FROM 'out/t_result.parquet'")).containsExactlyInAnyOrder("1", "6");
    }

    @Test
    void itTakesAFormatAndOtherNames() {
        project.file("t/a.out", "id,x,note\n1,4,a\n").file("t/b.out", "id,\"e,x\",more\n2,6,b\n");
        assertThat(init("t", "--format", "csv")).isEqualTo(1);
        assertThat(err.toString()).contains("lacks the column 'x'");

        assertThat(init("t", "--format", "csv", "--column", "x=e,x", "--column", "note="))
                .isZero();
        project.run();
        assertThat(project.text("SELECT x FROM 'out/t_result.parquet'")).containsExactlyInAnyOrder("4", "6");
    }

    @Test
    void itTakesAFirstYearAndALimitOnMemory() {
        project.file("t.csv", "day\n28-APR-55\n");
        assertThat(init("t.csv", "--type", "day=date(%d-%b-%y)")).isEqualTo(1);
        assertThat(init("t.csv", "--memory", "lots")).isEqualTo(2);
        assertThat(err.toString()).contains("first_year", "lots").doesNotContain("Unknown option");

        assertThat(init("t.csv", "--type", "day=date(%d-%b-%y)", "--first-year", "1950", "--memory", "8g"))
                .isZero();
        project.run();
        assertThat(project.text("SELECT day FROM 'out/t_result.parquet'")).containsExactly("1955-04-28");
    }

    @Test
    void itTakesQuotesAndEscapes() {
        project.file("t.csv", "k,v\n1,\"a\\,b\n");
        assertThat(init("t.csv", "--quote", "none", "--escape", "backslash")).isZero();
        project.run();
        assertThat(project.text("SELECT v FROM 'out/t_result.parquet'")).containsExactly("\"a,b");
    }

    @Test
    void mistakesInTheCommandAreNamed() {
        project.file("sales.csv", SALES);
        assertThat(List.of(init("sale.csv"), init("sales.csv", "--type", "amuont=text"), init("")))
                .containsOnly(2);
        assertThat(err.toString())
                .contains(
                        "error: 'sale.csv' matches no data file. Did you mean 'sales.csv'?",
                        "error: unknown column 'amuont'. Did you mean 'amount'?",
                        "would hold the pipeline");
        assertThat(project.path("pipeline.yaml")).doesNotExist();
    }

    private int init(String file, String... options) {
        Stream<String> command = Stream.of(
                "init",
                project.path(file).toString(),
                "--output",
                project.path("pipeline.yaml").toString());
        return Main.execute(
                Stream.concat(command, Stream.of(options)).toArray(String[]::new),
                new PrintWriter(new StringWriter()),
                new PrintWriter(err));
    }

    private List<String> settings() {
        return project.lines("pipeline.yaml").stream()
                .map(String::strip)
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    /** The starter gives the columns and rows of a bare read, and also runs with all its next steps. */
    private void checkStarter(String table, String path) {
        String starter = String.join("\n", project.lines("pipeline.yaml"));
        project.run();
        List<Object> declared = contents(table);
        project.pipeline("tables: {%s: {read: '%s'}}".formatted(table, path));
        assertThat(declared).isEqualTo(contents(table));

        project.pipeline(starter.replaceAll("(?m)^( *)# ", "$1")).run();
        assertThat(project.path("out/" + table + "_summary.csv")).exists();
    }

    private List<Object> contents(String table) {
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            return List.of(
                    runner.columns(table).stream()
                            .map(column -> column.name() + " " + column.type().name())
                            .toList(),
                    runner.preview(table, 100).first());
        }
    }
}
