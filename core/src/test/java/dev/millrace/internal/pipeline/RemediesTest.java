package dev.millrace.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each message is checked, and then its remedy is followed. */
class RemediesTest extends ProjectTest {
    private static final String SUMMARISED = """
            tables:
              sales: {read: data.csv, time: day, key: shop, order: seq, known_at: seen}
              daily:
                from: sales
                steps:
                  - group_by: [%s]
                  - summarise: {x: sum(x), %s}
              later: {from: daily, steps: [filter: x > 0]}
              result: {read: data.csv, time: asked, steps: [features: [f], select: f], write: out/result.csv}
            features:
              f: {from: later, value: last(x)}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop, day | seen: max(seen)                | 'order' column, 'seq'     | as in seq: max(seq)
            shop, day | seq: max(seq)                  | 'known_at' column, 'seen' | as in seen: max(seen)
            shop      | seq: max(seq), seen: max(seen) | 'time' column, 'day'      | as in day: max(day)
            day       | seq: max(seq), seen: max(seen) | 'key' column, 'shop'      | Group by it too
            """, quoteCharacter = '"')
    void aLostRoleIsBlamedOnTheStepThatLostIt(String groups, String kept, String lost, String remedy) {
        project.file(
                "data.csv", "shop,day,seen,seq,x,asked\na,2024-01-01T09:00:00Z,2024-01-01T09:00:00Z,1,5,2024-01-02\n");

        assertThat(project.pipeline(SUMMARISED.formatted(groups, kept)).mistake())
                .contains("pipeline.yaml:7:", "the table 'daily' loses its " + lost + ", in this summarise", remedy)
                .doesNotContain("pipeline.yaml:2:");
        project.pipeline(SUMMARISED.formatted("shop, day", "seq: max(seq), seen: max(seen)"))
                .gives("f\n5");
    }

    @Test
    void aLambdaWithAnArrowIsToldWhatToWrite() {
        project.file("data.csv", "n,j\n1,\"{\"\"a\"\":2}\"\n");

        assertThat(project.steps("mutate: {m: 'list_transform([n], x -> x + 1)[1]'}")
                        .mistake())
                .contains("Write lambda x: x + 1,");
        assertThat(project.steps("mutate: {m: 'list_reduce([n], (a, b) -> least(a, b))'}")
                        .mistake())
                .contains("Write lambda a, b: least(a, b),");
        project.steps(
                        "mutate: {m: 'list_transform([n], lambda x: x + 1)[1]', a: \"(j -> 'a')::int\"}",
                        "select: [m, a]")
                .gives("m,a\n2,2");
    }
}
