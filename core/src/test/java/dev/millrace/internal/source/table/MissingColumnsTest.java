package dev.millrace.internal.source.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.result.StepNote;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Files of one table whose columns differ. */
public class MissingColumnsTest extends ProjectTest {
    private static final String SUM = "summarise: {total: sum(x)}";
    private static final String RENAMED = "in/b.csv lacks the column 'x', but has 'ex', which in/a.csv lacks";

    private Project reading(String options, String steps) {
        return project.pipeline(
                "tables: {t: {read: {path: in" + options + "}, steps: [" + steps + "], write: out/result.csv}}");
    }

    private void renamed() {
        project.file("in/a.csv", "id,t,x\n1,2024-01-01,4\n2,2024-01-02,6\n")
                .file("in/b.csv", "id,t,ex\n3,2024-01-09,50\n");
    }

    @Test
    void aMissingColumnIsNullAndNotedIfItIsUsed() {
        project.file("in/a.csv", "id,x,y\n1,4,0\n").file("in/b.csv", "id\n2\n").file("in/c.csv", "ID\n3\n");
        reading("", "select: [id, x]").gives("id,x\n1,4\n2,\n3,");
        assertThat(project.run().remarks())
                .map(StepNote::sentence)
                .containsExactly("'x' is missing from in/b.csv and 1 more file, and so null there");
        assertThat(reading("", "select: id").run().remarks()).isEmpty();
    }

    @Test
    void aColumnThatMayBeRenamedFailsHoweverItIsUsed() {
        renamed();
        for (String steps : List.of(
                SUM,
                "drop: ex",
                "rename: {y: x}, select: y",
                "filter: x > 0, select: id",
                "arrange: x, select: id",
                "arrange: x, slice: 1, select: id",
                "count: x, select: n",
                "distinct: x, select: id")) {
            assertThat(reading("", steps).failure()).as(steps).contains(RENAMED, "columns: {x: [ex]}", "{x: []}");
        }
    }

    @Test
    void usesByOtherTablesCount() {
        renamed();
        for (String step : List.of(
                "features: [spent]",
                "label: {from: events, value: sum(x), lookahead: 1d}",
                "join: {with: events, by: [id, t]}, select: x")) {
            assertThat(asking(step).failure()).as(step).contains(RENAMED);
        }
        asking("features: [seen], select: seen").gives("seen\n1");
    }

    @Test
    void insightsUseOnlyTheColumnsThatTheyName() {
        renamed();
        project.file("shops.csv", "id\n1\n2\n3\n");
        String pipeline = """
        tables:
          shops: {read: shops.csv}
          told:
            read: in
            steps:
              - insights: {subject: id, profiles: shops, peers: [{name: all, by: []}], ask: {q: {%s}}}
            write: out/result.csv
        """;
        for (String question : List.of("value: sum(x)", "value: count(x)", "value: count(*), where: x > 0")) {
            assertThat(project.pipeline(pipeline.formatted(question)).failure())
                    .as(question)
                    .contains(RENAMED);
        }
        assertThat(project.pipeline(pipeline.formatted("value: count(*)")).run().remarks())
                .map(StepNote::sentence)
                .noneMatch(sentence -> sentence.contains("missing"));
    }

    private Project asking(String steps) {
        return project.file("rows.csv", "id,t\n1,2024-01-03\n").pipeline("""
                        tables:
                          events: {read: in, time: t, key: id}
                          result: {read: rows.csv, time: t, key: id, steps: [%s], write: out/result.csv}
                        features:
                          spent: {from: events, value: sum(x), window: 7d}
                          seen: {from: events, value: count(*), window: 7d}
                        """.formatted(steps));
    }

    @Test
    void columnsThatAreNotUsedMayDiffer() {
        renamed();
        reading("", "summarise: {total: sum(id)}").gives("total\n6");
        reading("", "arrange: id desc, slice: 1, select: id").gives("id\n3");
        reading("", "drop: [x, ex, t]").gives("id\n1\n2\n3");
        reading("", "mutate: {x: id * 2}, arrange: id, select: x").gives("x\n2\n4\n6");
    }

    @Test
    void aPredictionUsesOnlyWhatItsModelsDo() {
        renamed();
        String pipeline = """
                tables:
                  rows: {read: in}
                  models: {read: known.csv, steps: [fit: {model: lm, formula: y ~ %s}]}
                  result: {from: rows, steps: [predict: {with: models}, mutate: {p: "round(fit)::int"}, select: p], write: out/result.csv}
                """;
        project.file("known.csv", "id,x,y\n1,3,2\n2,1,4\n3,2,6\n");
        assertThat(project.pipeline(pipeline.formatted("x")).failure()).contains(RENAMED);
        project.pipeline(pipeline.formatted("id")).gives("p\n2\n4\n6");
    }

    @Test
    void aColumnThatStandsBesideTheMissingOneIsNotItsOtherName() {
        renamed();
        project.file("in/c.csv", "id,t,x,ex\n4,2024-01-01,1,1\n");
        assertThat(reading(", columns: {x: [ex]}", SUM).failure()).contains("in/c.csv has both 'x' and 'ex'");
        reading("", SUM).gives("total\n11");
    }

    @Test
    void aFileThatSharesNoColumnFailsEvenACount() {
        project.file("in/a.csv", "id,x\n1,4\n").file("in/b.csv", "k,Ann\nm,Bo\n");
        for (String steps : List.of(SUM, "summarise: {n: count(*)}")) {
            assertThat(reading("", steps).failure()).contains("in/b.csv shares no column with in/a.csv", "header");
        }
        reading(", columns: {x: []}", SUM).gives("total\n4");
    }

    @Test
    void anEmptyListSaysThatAColumnHasNoOtherName() {
        renamed();
        reading(", columns: {x: []}", "drop: t").gives("id,x,ex\n1,4,\n2,6,\n3,,50");
    }

    @Test
    void otherNamesHoldInEveryFormatAndTakeTheDeclaredType() {
        project.file("in/a.csv", "id,EX\n1,007\n")
                .file("in/b.jsonl", "{\"id\": 2, \"why\": \"08\"}\n")
                .parquet("in/c.parquet", "SELECT 3 AS id, '09' AS ex")
                .file("in/why=010/d.csv", "id\n4\n");
        reading(", columns: {x: [ex, why]}, types: {x: integer}", "").gives("id,x\n1,7\n2,8\n3,9\n4,10");
    }

    @Test
    void aNameThatIsNotListedStillFails() {
        renamed();
        assertThat(reading(", columns: {x: [why]}", SUM).failure()).contains(RENAMED);
        reading(", columns: {x: [why, ex]}", SUM).gives("total\n60");
    }

    @Test
    void mistakesInColumnsAreNamed() {
        renamed();
        assertThat(reading(", columns: {z: []}", SUM).mistake()).contains("unknown column 'z'");
        assertThat(reading(", columns: {x: [ex], id: [EX]}", SUM).mistake()).contains("'EX' is under 'columns' twice");
    }
}
