package dev.millrace.internal.step.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.Pipeline;
import dev.millrace.Scoring;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Verbs keep the order of the rows as dplyr's do. Where there is none, functions with no {@code over} are refused. */
public class KeptOrderTest extends ProjectTest {
    @BeforeEach
    void writeData() {
        project.file("data.csv", "g,x\nb,5\nc,2\na,9\nb,1\n")
                .file("a.csv", "g,x\nz,8\nd,7\n")
                .file("towns.csv", "g,town\ne,Ely\nb,Bude\na,Ayr\nd,Deal\nb,Bath\n");
    }

    /** A database's rows have no order. */
    private void steps(String steps) {
        project.pipeline("""
                tables:
                  towns: {read: towns.csv}
                  more: {read: a.csv}
                  unordered: {read: {jdbc: 'jdbc:sqlite::memory:', query: "SELECT 'c' AS g, 1 AS x UNION ALL VALUES ('b', 2), ('a', 1)"}}
                  sorted: {from: unordered, steps: [arrange: x]}
                  before: {read: data.csv, steps: [%s]}
                  result: {from: before, write: out/result.csv}
                """.formatted(steps));
    }

    /** The rows in their order, which only the numbers tell, since an output is not sorted. */
    private void givesNumbered(String steps, String value, String expected) {
        steps(steps + ", mutate: {row: row_number(), v: \"" + value + "\"}, select: [row, v]");
        StringBuilder csv = new StringBuilder("row,v");
        List<String> values = List.of(expected.split(" ", -1));
        for (int i = 0; i < values.size(); i++) {
            csv.append("\n").append(i + 1).append(",").append(values.get(i));
        }
        project.gives(csv.toString());
    }

    @ParameterizedTest
    @CsvSource({"left, 5Bude 5Bath 2 9Ayr 1Bude 1Bath", "right, 5Bude 5Bath 9Ayr 1Bude 1Bath Ely Deal"})
    void aJoinIsInTheOrderOfTheLeftRowsAndThenOfTheirMatches(String how, String expected) {
        givesNumbered("join: {with: towns, by: g, how: " + how + "}", "concat(x, town)", expected);
    }

    @Test
    void theNullGroupOfASummaryComesBeforeTheRowsThatAFullJoinAdds() {
        givesNumbered(
                "mutate: {g: \"nullif(g, 'b')\"}, count: g, join: {with: more, by: g, how: full}",
                "concat(g, n)",
                "a1 c1 2 z d");
    }

    @Test
    void aUnionIsOneTableAfterTheOtherWhateverTheirFiles() {
        givesNumbered("union_all: more, union_all: sorted", "g || x", "b5 c2 a9 b1 z8 d7 a1 c1 b2");
    }

    @Test
    void aSummaryStaysInTheOrderOfGroupsThatAreGone() {
        givesNumbered("group_by: g, summarise: {x: sum(x)}, select: x, slice: 2", "x", "9 6");
    }

    @Test
    void modelsAreInTheOrderOfTheirGroups() {
        givesNumbered("group_by: g, fit: {model: lm, formula: x ~ 1}, ungroup, select: n", "n", "1 2 1");
    }

    @Test
    void coefficientsAreInTheOrderOfTheirModelsAndThenOfTheFormula() {
        givesNumbered(
                "join: {with: towns, how: cross}, mutate: {h: x > 2, z: length(town), a: ascii(town)}, group_by: h,"
                        + " fit: {model: lm, formula: x ~ z + a}, arrange: h desc, coefficients, ungroup",
                "concat(h::int, term)",
                "1(Intercept) 1z 1a 0(Intercept) 0z 0a");
    }

    @Test
    void aDeclaredLabelReadsJoinedRowsInTheirOrder() {
        project.pipeline("""
                tables:
                  towns: {read: towns.csv}
                  result:
                    read: data.csv
                    time: t
                    until: 2025-01-01
                    steps:
                      - mutate: {t: "date '2024-01-01'"}
                      - join: {with: towns, by: g, how: inner}
                      - label: {value: "lead(concat(x, town))", lookahead: 1d, as: next}
                      - select: [x, town, next]
                    write: out/result.csv
                """);
        project.gives("x,town,next\n5,Bude,5Bath\n5,Bath,9Ayr\n9,Ayr,1Bude\n1,Bude,1Bath\n1,Bath,");
    }

    /** The events all have one time, and their values come as 52, 50, 90, 12, 10. No other feature asks for their order. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "from: events, value: first(v) + last(v) | 62",
                "from: events, value: sum(v), window: 3 events | 112",
                "from: events, value: sum(abs(v - previous(v))) | 122"
            })
    void aFeatureReadsJoinedEventsInTheirOrder(String feature, String expected) {
        project.file("asks.csv", "t\n2024-01-02\n").pipeline("""
                tables:
                  towns: {read: towns.csv}
                  events:
                    read: data.csv
                    time: t
                    steps:
                      - join: {with: towns, by: g, how: inner}
                      - mutate: {t: "date '2024-01-01'", v: "10 * x + if(town = 'Bude', 2, 0)"}
                  result: {read: asks.csv, time: t, steps: [features: f, select: f], write: out/result.csv}
                features:
                  f: {%s}
                """.formatted(feature));
        project.gives("f\n" + expected);
    }

    @Test
    void anOutputThatWasArrangedBeforeAJoinHasItsTiesInTheTablesOrder() {
        steps("arrange: g desc, join: {with: towns, by: g}, distinct: [g, town], group_by: g, mutate: {y: lag(town)}");
        project.givesInOrder("g,x,town,y\nc,2,,\nb,5,Bude,\nb,5,Bath,Bude\na,9,Ayr,");
    }

    @Test
    void aTableWithNoOrderCanBeLookedUp() {
        givesNumbered("join: {with: unordered, by: g}", "concat(x, x_unordered)", "52 21 91 12");
    }

    @Test
    void joinedRowsAreScoredInTheirOrder() {
        project.file("events.csv", "g,t,x\nb,2024-01-01,1\n").pipeline("""
                tables:
                  towns: {read: towns.csv}
                  asked: {read: data.csv, steps: [join: {with: towns, by: g, how: inner}, select: [g, town]]}
                  events: {read: events.csv, time: t, key: g}
                  training: {from: events, steps: [features: total]}
                features:
                  total: {from: events, value: sum(x)}
                """);
        try (Millrace millrace = project.millrace().open()) {
            Pipeline pipeline = millrace.load("pipeline.yaml");
            Scoring scoring = pipeline.table("training").score().at("2024-01-02");
            assertThat(scoring.rows(pipeline.table("asked")).collect().texts("town"))
                    .containsExactly("Bude", "Bath", "Ayr", "Bude", "Bath");
        }
    }

    @Test
    void aSummaryOfDatesIsSortedInRanges() {
        givesNumbered("mutate: {day: \"date '2024-01-01' + x::int\"}, count: day, slice: 3", "day(day)", "2 3 6");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "union_all: unordered, mutate: {y: lag(x)}",
                "arrange: g, join: {with: unordered, by: g, how: full}, filter: row_number() = 1",
                "union_all: unordered, join: {with: towns, by: g}, summarise: {y: max(lead(x) - x)}",
                "union_all: unordered, pivot_longer: {columns: x}, mutate: {'*': {across: value, value: cumsum(it)}}"
            })
    void rowsThatOnlyTheirValuesOrderAreRefused(String steps) {
        steps(steps);
        assertThat(project.mistake()).contains("goes by the order of the rows", "Put 'arrange' just before");
    }
}
