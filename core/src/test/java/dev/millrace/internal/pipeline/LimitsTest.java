package dev.millrace.internal.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest extends ProjectTest {
    private static final String COPY = "tables: {result: {read: data.csv, write: out/result.csv}}\n";

    @BeforeEach
    void writeData() {
        project.file("data.csv", "t,x\n2024-01-01 00:00,1\n");
    }

    @Test
    void aFileMayHaveTwoMillionBytes() {
        String full = COPY + "#".repeat(2_000_000 - COPY.length());
        project.pipeline(full + "#");
        assertThat(project.mistake()).startsWith("pipeline.yaml has more than 2,000,000 bytes");
        project.pipeline(full).run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "{a: ", "- ", "? "})
    void deepYamlIsRefusedWhereItPassesTheLimit(String opening) {
        project.pipeline(opening.repeat(100_000));
        assertThat(project.mistake()).matches("pipeline.yaml:1:\\d\\d\\d?: this is nested more than 32 levels deep.*");
    }

    @Test
    void anAliasCountsAsAllThatItStandsFor() {
        project.pipeline("a0: &a0 [x, x]\n" + lines(40, i -> "a%d: &a%1$d [*a%d, *a%2$d]".formatted(i, i - 1)));
        assertThat(project.mistake()).startsWith("pipeline.yaml:15:").contains("more than 100,000 values");

        project.pipeline("a: &a " + "x".repeat(100_000) + "\nb: [" + "*a, ".repeat(30) + "]");
        assertThat(project.mistake()).startsWith("pipeline.yaml:2:").contains("more than 2,000,000 characters");

        project.pipeline("tables: &all {t: *all}");
        assertThat(project.mistake()).startsWith("pipeline.yaml:1:18: YAML takes a leading * for an alias");
    }

    @Test
    void manyTablesMayShareAnAnchor() {
        project.pipeline("tables:\n  first: {read: data.csv, steps: &steps [select: x]}\n"
                        + lines(60, i -> "  t" + i + ": {from: first, steps: *steps}")
                        + "  result: {read: data.csv, steps: *steps, write: out/result.csv}")
                .run();
        assertThat(project.lines("out/result.csv")).containsExactly("x", "1");
    }

    @Test
    void parametersThatDoubleAreRefusedOnce() {
        project.pipeline("params:\n  p0: x\n" + lines(60, i -> "  p%d: ${p%d}${p%2$d}".formatted(i, i - 1)) + COPY);
        // p1 to p19 insert 2^20 - 2 characters, and p20 as many again.
        assertThat(project.mistake())
                .startsWith("pipeline.yaml:22:8: by here the parameters have put more than 2,000,000 characters")
                .hasLineCount(1);
    }

    @Test
    void anExpressionMayBeTwoHundredLevelsDeep() {
        for (int terms : List.of(201, 5000)) {
            project.steps("mutate: {x: " + sum(terms) + "}");
            assertThat(project.mistake()).startsWith("pipeline.yaml:6:21: this expression is more than 200 operators");
        }
        project.steps("mutate: {x: " + sum(200) + "}", "select: x").run();
        assertThat(project.lines("out/result.csv")).containsExactly("x", "200");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChainMayHaveAHundredLinksInEitherOrder(boolean inputsFirst) {
        project.pipeline(chain(101, inputsFirst));
        assertThat(project.mistake()).contains("in a chain of more than 100 tables and features");
        project.pipeline(chain(100, inputsFirst)).run();
        assertThat(project.lines("out/result.csv")).hasSize(2);
    }

    @Test
    void stepsAreCountedThroughFrom() {
        String yaml =
                "tables:\n  t: {read: data.csv, steps: [%s]}\n  result: {from: t, steps: [%s], write: out/result.csv}";
        String step = "mutate: {x: x + 1}, ";
        project.pipeline(yaml.formatted(step.repeat(200), step.repeat(51)));
        assertThat(project.mistake()).startsWith("pipeline.yaml:3:3: 'result' has more than 250 steps");
        project.pipeline(yaml.formatted(step.repeat(200), step.repeat(50))).run();
        assertThat(project.lines("out/result.csv").get(1)).endsWith(",251");
    }

    @Test
    void aLongChainOfIntervalsOnNanosecondsIsRefused() {
        project.file("data.csv", "t\n2024-01-01 00:00:00.000000001\n");
        project.steps("mutate: {t: t" + " + interval 1 second".repeat(60) + "}");
        assertThat(project.mistake()).contains("too many intervals");
        project.steps("mutate: {t: t" + " + interval 1 second".repeat(4) + "}").run();
        assertThat(project.lines("out/result.csv").get(1)).startsWith("2024-01-01T00:00:04.000000001");
    }

    @Test
    void featuresCountInAChain() {
        project.pipeline("tables: {t: {read: data.csv, time: t}}\nfeatures:\n"
                + lines(300, i -> "  f%d: {value: f%d}".formatted(i, i + 1)) + "  f301: {from: t, value: x}");
        assertThat(project.mistake()).contains("'f101' is in a chain of more than 100");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tables:\\n\\tt: {read: data.csv}        | 2:1 | Indent with spaces
            ```yaml\\ntables:\\n```                 | 1:1 | Remove the lines of ```
            params:\\n  least~: 1\\ntables:         | 2:3 | no-break
            tables:\\n~~t: {read: data.csv}         | 2:1 | no-break
            tables:\\n  t:\\n    read:~data.csv     | 3:5 | no-break
            tables:\\n  t:\\n    read: *sale        | 3:11 | put it in quotes
            tables:\\n---\\nfeatures:               | 2:1 | a second YAML document
            """)
    void slipsOfTypingAndPastingAreNamed(String yaml, String place, String remedy) {
        project.pipeline(yaml.translateEscapes().replace('~', '\u00a0'));
        assertThat(project.mistake())
                .startsWith("pipeline.yaml:" + place + ": ")
                .contains(remedy);
    }

    private static String chain(int tables, boolean inputsFirst) {
        return "tables:\n"
                + lines(tables, line -> {
                    int i = inputsFirst ? line : tables + 1 - line;
                    return "  t" + i + ": {" + (i == 1 ? "read: data.csv" : "from: t" + (i - 1))
                            + (i == tables ? ", write: out/result.csv}" : "}");
                });
    }

    private static String sum(int terms) {
        return String.join(" + ", Collections.nCopies(terms, "x"));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(joining("\n", "", "\n"));
    }
}
