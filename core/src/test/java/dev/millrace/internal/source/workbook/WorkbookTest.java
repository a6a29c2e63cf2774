package dev.millrace.internal.source.workbook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkbookTest extends ProjectTest {
    private static final String TRUE = " t='b'><v>1</v>";

    private Project reading(TestWorkbook workbook, String options) {
        return project.file("a.xlsx", workbook.bytes()).reading("{path: a.xlsx, " + options + "}");
    }

    private List<String> rows(TestWorkbook workbook, String options) {
        return rows(reading(workbook, options));
    }

    private static List<String> rows(Project project) {
        project.run();
        return project.lines("out/result.csv");
    }

    @Test
    void cellsKeepTheirOwnTypes() {
        TestWorkbook workbook = TestWorkbook.of("code|n|x|day|at|clock|took|ok|word\n"
                + "'007|1|1.234|45304@1|45304.39583475694@2|0.5@3|1.5@4|" + TRUE + "|'true\n"
                + "'12|NA| t='e'><v>#DIV/0!</v>|'2024-02-01|45323@2||| t='b'><v>0</v>|'false");
        project.file("a.xlsx", workbook.bytes()).pipeline("""
                timezone: Europe/Berlin
                tables:
                  result: {read: {path: a.xlsx, decimal: ","}, write: out/result.parquet}
                """);

        assertThat(project.run().toString()).contains("1 error cell of a.xlsx:Data as null", "#DIV/0! in C3");
        assertThat(project.text("SELECT column_type FROM (DESCRIBE 'out/result.parquet')"))
                .containsExactly(
                        "VARCHAR",
                        "BIGINT",
                        "DOUBLE",
                        "DATE",
                        "TIMESTAMP WITH TIME ZONE",
                        "VARCHAR",
                        "VARCHAR",
                        "BOOLEAN",
                        "VARCHAR");
        assertThat(project.text("SELECT COLUMNS(*)::VARCHAR FROM 'out/result.parquet'"))
                .containsExactly(
                        "007|1|1.234|2024-01-13|2024-01-13 08:30:00.123+00|12:00:00|36:00:00|true|true",
                        "12|null|null|2024-02-01|2024-01-31 23:00:00+00|null|null|false|false");
    }

    @Test
    void aDecimalMarkIsOnlyForText() {
        TestWorkbook workbook = TestWorkbook.of("x|price\n1.234|0.30000000000000004\n'1.234,5|-999");

        assertThat(rows(workbook, "decimal: ',', missing: -999, types: {x: double, price: 'decimal(4,2)'}"))
                .containsExactly("x,price", "1.234,0.30", "1234.5,");
    }

    @Test
    void textIsANumberOnlyAmongNumbers() {
        assertThat(reading(TestWorkbook.of("k|x\na|2.5\nb|'1.234"), "").failure())
                .startsWith("a.xlsx:Data!B3: the value '1.234' in the column 'x' may have a decimal mark");
        assertThat(rows(TestWorkbook.of("x|code|version\n1.234|7|'1.10\n'4,50|'007|'2.0"), ""))
                .containsExactly("x,code,version", "1.234,7,1.10", "4.5,007,2.0");
        assertThat(project.run().toString()).contains("the column 'version' is text");
    }

    @Test
    void readsBothDateSystemsAndIsoDates() {
        assertThat(rows(TestWorkbook.of("a|b\n0@1|43842@1").settings("<workbookPr date1904='1'/>"), ""))
                .containsExactly("a,b", "1904-01-01,2024-01-13");
        assertThat(rows(TestWorkbook.of("a|b\n6@1|45304@1").settings("<fileVersion appName='Calc'/><workbookPr/>"), ""))
                .containsExactly("a,b", "1900-01-05,2024-01-13");

        assertThat(rows(TestWorkbook.of("a|b\n6@1|45304@1").settings("<workbookPr dateCompatibility='0'/>"), ""))
                .containsExactly("a,b", "1900-01-05,2024-01-13");

        TestWorkbook iso = TestWorkbook.of("a|b|c\n s='1' t='d'><v>2024-01-13</v>"
                + "| s='2' t='d'><v>2024-01-13T09:29:59.99999979045242400</v>| s='3' t='d'><v>09:30:00.000</v>");
        assertThat(rows(iso, "")).containsExactly("a,b,c", "2024-01-13,2024-01-13T09:30:00Z,09:30:00");
    }

    @Test
    void aFormatIsOnlyForTheTextAmongDates() {
        TestWorkbook workbook = TestWorkbook.of("|day|at\n|45304@1|45304.5@2\n|'01/02/24|'01/02/2024 09:30");
        String types = "types: {day: 'date(%d/%m/%y)', at: 'timestamp(%d/%m/%Y %H:%M)'}";

        assertThat(reading(TestWorkbook.of("day|at\n45304.5@2|45304@1"), types).failure())
                .startsWith("a.xlsx:Data!A2: the value '2024-01-13 12:00:00'");
        assertThat(reading(TestWorkbook.of("day|at\n'2024-01-13|45304@1"), types)
                        .failure())
                .startsWith("a.xlsx:Data!A2: the value '2024-01-13'");
        assertThat(rows(workbook, types))
                .containsExactly("day,at", "2024-01-13,2024-01-13T12:00:00Z", "2024-02-01,2024-02-01T09:30:00Z");
    }

    @Test
    void onlyAWorkbookHasDateCells() {
        project.file("a.xlsx", TestWorkbook.of("day\n45293@1\n'2024-01-03").bytes())
                .reading("{path: [a.xlsx, b.jsonl], types: {day: 'date(%Y-%d-%m)'}}");

        assertThat(project.file("b.jsonl", "{\"day\": \"\\uFFFF2024-01-04\"}\n").failure())
                .contains("b.jsonl:1", "does not fit");
        assertThat(rows(project.file("b.jsonl", "{\"day\": \"2024-01-04\"}\n")))
                .containsExactly("day", "2024-01-02", "2024-03-01", "2024-04-01");
    }

    @Test
    void readsCellsThatPoiWouldShowAlike() {
        TestWorkbook workbook = TestWorkbook.of("""
                ok|word|n
                 t='b'><v>false</v>| t='inlineStr'><is> <t>a</t> <rPh><t>no</t></rPh></is>|9007199254740993
                 t='b'><f>1=1</f><v>1</v>| t='str'><f>A1</f><v>ERROR:x</v>| t='e'><f>1/0</f><v>#DIV/0!</v>
                """);

        assertThat(rows(workbook, "")).containsExactly("ok,word,n", "false,a,9007199254740993", "true,ERROR:x,");
    }

    @Test
    void readsEveryKindOfStringAndCellsWithNoAddress() {
        TestWorkbook workbook = new TestWorkbook()
                .strings(
                        "<si><t># of\nthings </t></si><si><r><t>a, </t></r><r><t>\"b\"</t></r><rPh><t>no</t></rPh></si>"
                                + "<si><t>x_x000D_\ny_x005F_x0041_&amp;</t></si>")
                .sheetOfXml(
                        "Data",
                        "<sheetData><row><c t='s'><v>0</v></c><c t='str'><f>A1</f><v>n</v></c></row>"
                                + "<row><c t='s'><v>1</v></c><c><v>1</v></c></row>"
                                + "<row><c t='s'><v>2</v></c><c t='str'><f>A1</f><v></v></c></row></sheetData>");
        project.file("a.xlsx", workbook.bytes())
                .pipeline("tables: {t: {read: a.xlsx, write: t.parquet}}")
                .run();

        assertThat(project.text("SELECT \"# of\nthings\", n + 1 FROM 't.parquet'"))
                .containsExactly("a, \"b\"|2", "x\r\ny_x0041_&|null");
    }

    @Test
    void findsTheTableByTheRulesForText() {
        TestWorkbook workbook = TestWorkbook.of("""
                Harvest

                ||day|weight|length
                ||-|kg|m
                ||45304@1|2|1.5

                ||45305@1|3|2||checked
                ||Total| ><f>SUM(D5:D7)</f><v>5</v>|3.5
                ||Weighed wet
                """);

        reading(workbook, "").givesInOrder("""
                day,weight,length,column4,column5
                2024-01-13,2,1.5,,
                2024-01-14,3,2.0,,checked
                """);
    }

    @Test
    void asksForSkipWhereNoRowIsClearlyTheHeader() {
        TestWorkbook workbook = TestWorkbook.of("By month\nshop|1|2\nx|5|6");

        assertThat(reading(workbook, "").failure()).contains("a.xlsx:Data: no row is clearly the header", "'skip'");
        assertThat(rows(workbook, "skip: 1")).containsExactly("shop,1,2", "x,5,6");
    }

    @Test
    void badRowsAreNamedByTheirCell() {
        TestWorkbook workbook =
                new TestWorkbook().sheet("My data", "\n|k|n\n|a_x000A_b|1\n|c|2.5\n|d| ><f>1+1</f><v/>\n|e|4");

        assertThat(reading(workbook, "").failure())
                .startsWith("a.xlsx:'My data'!C5: the formula in the column 'n' has no stored result");
        assertThat(reading(TestWorkbook.of("|k|n\n|c|2.5"), "types: {n: integer}")
                        .failure())
                .startsWith("a.xlsx:Data!C2: the value '2.5'");
        assertThat(reading(TestWorkbook.of("k|day\nc|'01/02/2024"), "").failure())
                .startsWith("a.xlsx:Data!B2: the value '01/02/2024'");
        TestWorkbook zeros = TestWorkbook.of("k|n\nc| ><f>1+1</f><v>0</v>").settings("<calcPr fullCalcOnLoad='1'/>");
        assertThat(reading(zeros, "").failure()).contains("B2: the formula");

        assertThat(rows(workbook, "types: {n: integer}, bad_rows: reject, rejects: bad.csv"))
                .containsExactly("k,n", "\"a", "b\",1", "e,4");
        assertThat(project.text("SELECT line, row FROM 'bad.csv'")).containsExactly("4|c,2.5", "5|d,=");
    }

    @Test
    void aMergedCellBelongsToEachOfItsRows() {
        TestWorkbook workbook = TestWorkbook.of("region|shop|rent\nNorth|a|100\n|b\n|c|7", "A2:A3", "C2:C3");

        assertThat(reading(workbook, "").failure()).startsWith("a.xlsx:Data!C2:C3: the number 100 is merged");
        assertThat(rows(workbook, "types: {rent: integer}"))
                .containsExactly("region,shop,rent", "North,a,100", "North,b,", ",c,7");
        assertThat(rows(workbook, "types: {rent: text}")).contains("North,b,100");
        assertThat(rows(TestWorkbook.of("shop|Rent\n|least|most\na|1|2", "A1:A2", "B1:C1"), ""))
                .containsExactly("shop,least,most", "a,1,2");
    }

    @Test
    void aHeaderOfTwoRowsIsRefusedUnlessTheLowerNamesTheColumns() {
        TestWorkbook summaries = TestWorkbook.of("|sales||cost\n|mean|max|mean|max\na|1|2|3|4", "B1:C1", "D1:E1");
        TestWorkbook years = TestWorkbook.of("|sales||cost\ny|2023|2024|2023|2024\nshop\na|1|2|3|4", "B1:C1", "D1:E1");

        for (TestWorkbook workbook : List.of(summaries, years)) {
            assertThat(reading(workbook, "").failure())
                    .startsWith("a.xlsx:Data!B1:C1: 'sales' heads several columns")
                    .contains("0 for this row, or 1 for the next");
        }
        assertThat(rows(summaries, "skip: 1")).containsExactly("column1,mean,max,mean_2,max_2", "a,1,2,3,4");
        assertThat(rows(TestWorkbook.of("Title\nk|x|x\na|1|2", "A1:C1"), "")).containsExactly("k,x,x_2", "a,1,2");
        assertThat(rows(TestWorkbook.of("k|x\na|1", "B1:C1"), "")).containsExactly("k,x", "a,1");
    }

    @Test
    void picksTheOnlySheetWithATable() {
        TestWorkbook workbook = new TestWorkbook()
                .sheet("Notes", "Read me\n\nAll in euros")
                .sheet("Hidden lists", "h|i\n0|0")
                .sheet("Sales", "a|b\n1|2");
        byte[] one = workbook.bytes();
        workbook.sheet("Costs", "c\n3").sheet("Blank", "");

        assertThat(reading(workbook, "").mistake()).contains("the table: 'Sales', 'Costs'. Say which with 'sheet'.");
        assertThat(reading(workbook, "sheet: Sale").mistake()).contains("no sheet named 'Sale'", "'Notes', 'Hidden");
        assertThat(reading(workbook, "sheet: Blank").failure()).startsWith("a.xlsx:Blank is empty");
        assertThat(project.file("a.csv", "a\n1\n")
                        .reading("{path: a.csv, sheet: x}")
                        .mistake())
                .contains("'sheet' is for workbooks");
        assertThat(rows(workbook, "sheet: hidden lists")).containsExactly("h,i", "0,0");
        assertThat(rows(project.file("a.xlsx", one).reading("a.xlsx"))).containsExactly("a,b", "1,2");
    }

    @Test
    void readsManyFilesAsOneTable() {
        project.file("in/a.xlsx", TestWorkbook.of("k|w|h\n-|kg|m\na|1.234|2").bytes())
                .file("in/b.xlsx", TestWorkbook.of("k|w|h\n-|kg|m").bytes())
                .file("in/c.csv", "H;k;w\n3;c;0,5\n")
                .file("in/~$a.xlsx", "a lock");

        assertThat(rows(project.reading("{path: in/*, sheet: Data}"))).containsExactly("k,w,h", "a,1.234,2", "c,0.5,3");
    }

    @Test
    void readsStrictOpenXml() {
        byte[] strict = TestWorkbook.of(
                        "k|day|at|n\n t='s'><v>0</v>|45304@1| s='2' t='d'><v>2024-01-13T00:00:00</v>|1\n|||2", "A2:A3")
                .strings("<si><t>x</t></si>")
                .settings("<workbookPr dateCompatibility='0'/>")
                .bytes(xml -> xml.replaceAll(
                        "schemas.openxmlformats.org/(officeDocument|spreadsheetml)/2006", "purl.oclc.org/ooxml/$1"));

        assertThat(rows(project.file("a.xlsx", strict).reading("a.xlsx")))
                .containsExactly("k,day,at,n", "x,2024-01-13,2024-01-13T00:00:00Z,1", "x,,,2");
    }

    @Test
    void refusesOtherKindsOfFile() {
        byte[] whole = TestWorkbook.of("a|b\n1|2").bytes();

        assertThat(project.file("a.ods", whole).reading("a.ods").mistake()).contains("Save it as .xlsx");
        assertThat(failure(HexFormat.of().parseHex("d0cf11e0a1b11ae100"))).contains("encrypted", "no password");
        assertThat(failure(Arrays.copyOf(whole, whole.length / 2))).contains("not a whole zip archive");
        assertThat(failure(TestWorkbook.of("a|b\n1| t='s'><v>0</v>").bytes()))
                .contains("a string that the workbook lacks");
        assertThat(failure(TestWorkbook.of("a|b\n1| ><v>x</v>").bytes())).contains("B2 should hold a number");
    }

    @Test
    void onlyUnusedSharedStringsMayBeMissing() {
        TestWorkbook workbook = TestWorkbook.of("a|b\n1|2").strings("<si><t>x</t></si>");

        assertThat(failure(workbook.bytes(xml -> xml.replace("xl/workbook.xml", "xl/gone.xml"))))
                .contains("the workbook itself is missing");
        assertThat(failure(workbook.bytes(xml -> xml.replace("styles.xml", "gone.xml"))))
                .contains("in its styles");
        assertThat(failure(workbook.bytes(xml -> xml.replace("sst", "other")))).contains("in its shared strings");
        assertThat(rows(project.file("a.xlsx", workbook.bytes(xml -> xml.replace("strings.xml", "gone.xml")))))
                .containsExactly("a,b", "1,2");
    }

    @Test
    void refusesEntitiesAndWorkbooksThatUnpackToFarMore() {
        String doctype = "<!DOCTYPE w [<!ENTITY e SYSTEM '"
                + project.file("own.txt", "private").path("own.txt").toUri() + "'>]><worksheet";
        assertThat(failure(TestWorkbook.of("a|b\n1|&e;").bytes(xml -> xml.replace("<worksheet", doctype))))
                .contains("DOCTYPE")
                .doesNotContain("private");

        assertThat(failure(TestWorkbook.of("a|b").strings(" ".repeat(33 << 20)).bytes()))
                .contains("zip bomb");
        TestWorkbook repeating = TestWorkbook.of("a" + "\n t='s'><v>0</v>".repeat(40))
                .strings("<si><t>" + "x".repeat(1 << 20) + "</t></si>");
        assertThat(failure(repeating.bytes())).contains("zip bomb");
    }

    private String failure(byte[] file) {
        return project.file("a.xlsx", file).reading("a.xlsx").failure();
    }
}
