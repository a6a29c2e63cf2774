package dev.millrace.internal.step.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The edge rules of the pivots, {@code complete} and {@code union_all} with {@code fill}. */
class ReshapingRulesTest extends ProjectTest {
    private static final String WIDER = "pivot_wider: {names_from: k, values_from: v}";

    private List<String> result(String data, String... steps) {
        project.file("data.csv", data).steps(steps).run();
        return project.lines("out/result.csv");
    }

    private String failure(String data, String... steps) {
        return project.file("data.csv", data).steps(steps).failure();
    }

    private String mistake(String data, String... steps) {
        return project.file("data.csv", data).steps(steps).mistake();
    }

    private void withOther(String data, String other, String steps) {
        project.file("data.csv", data).file("other.csv", other).pipeline("""
                tables:
                  other: {read: other.csv}
                  result: {read: data.csv, write: out/result.csv, steps: [%s]}
                """.formatted(steps));
    }

    @Test
    void longerLosesNoValueToTheCommonType() {
        String step = "pivot_longer: {columns: ['*_x']}";
        assertThat(mistake("a_x,b_x\n1,one\n", step)).contains("'a_x' is integer", "'b_x' is text", "Cast one");
        assertThat(failure("a_x,b_x\n9007199254740993,0.5\n", step)).contains("'a_x' has the value 9007199254740993");
        assertThat(mistake("name,b_x\n1,2\n", step)).contains("a second column 'name'");
        assertThat(result("a_x,b_x,c_x\n3,0.5,\n", "mutate: {d_x: '0.1::decimal(38, 20)'}", step))
                .containsExactly("name,value", "a_x,3.0", "b_x,0.5", "c_x,", "d_x,0.1");
    }

    @Test
    void longerKeepsAnArrangementAndCutsLongParts() {
        String columns = "a,b,c,d,e,f,g,h,i,j";
        project.file("data.csv", columns + "\n0,1,2,3,4,5,6,7,8,9\n9,8,7,6,5,4,3,2,1,0\n")
                .steps("arrange: [a desc]", "pivot_longer: {columns: '*'}", "distinct: [value]", "slice: 2")
                .run(2);
        assertThat(project.lines("out/result.csv")).containsExactly("name,value", "a,9", "b,8");
    }

    @Test
    void valuesOfEveryKindPassThroughBothPivots() {
        for (String value : List.of(
                "[1, null]", "{x: -0.0::double}", "interval '1 month 1 microsecond'", "null", "st_point(1, 2)")) {
            String made = "mutate: {a: \"" + value + "\", b: a}";
            List<String> expected = result("id\n1\n", made);
            assertThat(result("id\n1\n", made, "pivot_longer: {columns: [a, b]}", "pivot_wider: {}"))
                    .isEqualTo(expected);
        }
    }

    @Test
    void twoValuesForOneCellAreNamed() {
        assertThat(failure("id,k,v\n1,a,5\n2,a,6\n3,b,1\n2,a,\n3,b,1\n", WIDER))
                .contains("pipeline.yaml:6", "2 values for one cell, where id = '2', k = 'a': v = '6', then v = null.");
    }

    @Test
    void namesThatCannotBeToldApartAreRefused() {
        assertThat(failure("id,k,v\n1,a,5\n2,A,6\n", WIDER)).contains("'A', from 'k'", "ignore letter case");
        assertThat(failure("id,k,v\n1,ID,5\n", WIDER)).contains("there is a column 'id' already");
        assertThat(failure("id,k,v\n1,a,5\n", "mutate: {k: \"''\"}", WIDER)).contains("a name is not blank");
        String sameText = "mutate: {k: \"if(id = 1, 'NA', null)\"}";
        for (String step : List.of(WIDER, "pivot_wider: {names_from: k, values_from: v, names: [NA]}")) {
            assertThat(failure("id,v\n1,5\n2,6\n", sameText, step)).contains("k = 'NA'", "k = null", "would share");
        }
        assertThat(failure("id,k,j,v\n1,a_b,c,5\n2,a,b_c,6\n", "pivot_wider: {names_from: [k, j], values_from: v}"))
                .contains("would share the column 'a_b_c'");
    }

    @Test
    void aKeyOfTidyrGetsTheStepThatDoesItsWork() {
        assertThat(mistake("id,name,value\n1,a,5\n", "pivot_wider: {values_fn: sum, names_prefix: x}"))
                .contains("'summarise' first", "Change the names with 'mutate'")
                .doesNotContain("Did you mean");
    }

    @Test
    void namesStayText() {
        assertThat(result("id0,k,v\n1,\"it's \"\"{}\"\"\",5\n1,v,6\n1,k,7\n1,é,8\n1,É,9\n", WIDER))
                .containsExactly("id0,\"it's \"\"{}\"\"\",v,k,é,É", "1,5,6,7,8,9");
    }

    @Test
    void severalColumnsOfNamesAndOfValues() {
        assertThat(result(
                        "id,k,j,v,w\n1,a,1,5,x\n2,b,1,6,y\n",
                        "group_by: [k]",
                        "pivot_wider: {names_from: [k, j], values_from: [v, w], fill: {w: none}}"))
                .containsExactly("id,v_a_1,v_b_1,w_a_1,w_b_1", "1,5,,x,none", "2,,6,none,y");
    }

    @Test
    void listedNamesFixTheColumnsAndTheRunSaysWhatIsLeftOut() {
        String data = "id,k,v\n1,1.0,5\n1,2.5,6\n2,7.5,1\n2,7.5,2\n";
        String step = "pivot_wider: {names_from: k, values_from: v, names: [%s], fill: %s}";
        assertThat(mistake(data, step.formatted("1, 1.0", "0"))).contains("are the same value");
        assertThat(mistake(data, step.formatted("one", "0"))).contains("no row can have the value 'one'");
        assertThat(mistake(data, step.formatted("1", "0.5"))).contains("'0.5' cannot fill a cell, as 'v' is integer");
        assertThat(project.steps(step.formatted("2.5, 3, 1", "0")).run().remarks())
                .singleElement()
                .satisfies(note -> assertThat(note.sentence()).contains("2 rows", "such as '7.5'"));
        assertThat(project.lines("out/result.csv")).containsExactly("id,2.5,3,1", "1,6,0,5", "2,0,0,0");
    }

    @Test
    void theLimitOnColumns() {
        String rows = "COPY (SELECT i % 2 AS id, 'c' || i AS k, i AS v FROM range(SIZE) t(i)) TO '"
                + project.path("data.csv") + "'";
        project.sql(rows.replace("SIZE", "4097"));
        assertThat(project.steps(WIDER).failure()).contains("'k' would make more than 4,096 columns");
        project.sql(rows.replace("SIZE", "4096"));
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            assertThat(runner.columns("result")).hasSize(4097);
        }
    }

    @Test
    void manyColumnsTellMissingCellsFromNulls() {
        project.sql(
                "COPY (SELECT i % 3 AS id, 'c' || i AS k, nullif(i, 28) AS v FROM range(300) t(i) ORDER BY hash(i)) TO '"
                        + project.path("data.csv") + "'");
        project.steps(
                "pivot_wider: {names_from: k, values_from: v, fill: -1}",
                "pivot_longer: {columns: 'c*'}",
                "filter: value is distinct from -1",
                "mutate: {isRight: \"name = 'c' || value and name[2:]::int % 3 = id\"}",
                "count: [isRight]");
        for (long blockRows : new long[] {Project.DEFAULT, 64}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv")).containsExactlyInAnyOrder("isRight,n", "true,299", ",1");
        }
    }

    @Test
    void tablesWithNoRowsOrNoIds() {
        assertThat(failure("k,v\na,1\n", "filter: v > 1", WIDER)).contains("would leave no column");
        assertThat(result("k,v\nb,1\na,2\n", WIDER)).containsExactly("b,a", "1,2");
        assertThat(result("id,k,v\n1,a,1\n", "filter: v > 1", WIDER)).containsExactly("id");
        assertThat(result("a,b,v\n1,2,3\n", "filter: v > 3", "complete: {columns: [a, b]}"))
                .containsExactly("a,b,v");
    }

    @Test
    void completeRefusesAnExplosion() {
        String data = "g,a,b\n1,1,1\n1,2,2\n2,3,3\n2,4,4\n";
        String step = "complete: {columns: [a, b], max_rows: %d}";
        assertThat(failure(data, step.formatted(15))).contains("would make 16 rows, and the limit is 15", "4 of 'a'");
        assertThat(failure(data, "group_by: [g]", step.formatted(7))).contains("would make 8 rows");
        assertThat(mistake(data, "group_by: [a]", step.formatted(8))).contains("grouped by 'a'");
        assertThat(mistake(data, "complete: {columns: [a], fill: {a: 0}}")).contains("'a' cannot be filled");
        assertThat(result(data, "group_by: [g]", step.formatted(8))).hasSize(9);
    }

    @Test
    void theColumnsOfKeysStayTogetherAndEachGroupGetsItsOwn() {
        String data = "state,county,year,n\nCO,1,2020,4\nKS,2,2021,\n";
        String keys = "state,county\nCO,1\nCO,1.5\nKS,2\nWY,3\n";
        withOther(data, keys, "complete: {columns: [state, county, year], keys: other}, count: [state]");
        project.run();
        assertThat(project.lines("out/result.csv")).containsExactly("state,n", "CO,4", "KS,2", "WY,2");
        withOther(data, keys, "group_by: [state], complete: {columns: [county], keys: other, fill: {n: 0}}");
        project.run();
        assertThat(project.lines("out/result.csv"))
                .containsExactly("state,county,year,n", "CO,1.0,2020,4", "CO,1.5,,0", "KS,2.0,2021,", "WY,3.0,,0");
        withOther(
                data,
                "county\n1\n2\n",
                "group_by: [year], complete: {columns: [county], keys: other, fill: {state: \"'null'\"}}");
        project.run();
        assertThat(project.lines("out/result.csv"))
                .containsExactly("state,county,year,n", "CO,1,2020,4", "null,2,2020,", "null,1,2021,", "KS,2,2021,");
    }

    @Test
    void codesThatKeysWritesOtherwiseAreRefusedOrNoted() {
        String step = "complete: {columns: [county], keys: other, fill: {n: 0}}";
        withOther("county,n\n1001,4\n", "county\n01001\n01003\n", step);
        assertThat(project.mistake()).contains("'county' is integer", "'county' is text");
        withOther("county,n\n1001,4\n", "county\n01001\n01003\n", "mutate: {county: county::text}, " + step);
        assertThat(project.run().remarks())
                .singleElement()
                .satisfies(note -> assertThat(note.sentence()).contains("no row of 'other'", "county = '1001'"));
        withOther("county,n\n01001,4\n", "county\n01001\n01003\n", step);
        assertThat(project.run().remarks()).isEmpty();
        assertThat(project.lines("out/result.csv")).containsExactly("county,n", "01001,4", "01003,0");
    }

    @Test
    void completeKeepsRepeatedRowsInTheirOrderAndTypesAnEmptyColumn() {
        assertThat(result(
                        "a,b,x,v\n2,1,z,\n1,2,y,\n2,1,a,\n",
                        "complete: {columns: [a, b], fill: {v: 0}}",
                        "mutate: {v: v + 1}"))
                .containsExactly("a,b,x,v", "1,1,,1", "1,2,y,", "2,1,z,", "2,1,a,", "2,2,,1");
    }

    @Test
    void aUnionFillsOnlyIfAsked() {
        withOther("a,b\n1,x\n", "C,A\ntrue,2.5\n", "union_all: other");
        assertThat(project.mistake()).contains("{with: other, fill: true}");
        withOther("a,b\n1,x\n", "C,A\ntrue,2.5\n", "union_all: {with: other, fill: true}");
        project.gives("a,b,C\n1.0,x,\n2.5,,true");
    }
}
