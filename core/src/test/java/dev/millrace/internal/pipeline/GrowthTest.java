package dev.millrace.internal.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipelines that would take exponential time are refused, or planned so that they do not. */
class GrowthTest extends ProjectTest {
    private static String nested(String form, int levels) {
        String expression = "x";
        for (int i = 0; i < levels; i++) {
            expression = form.replace("X", expression);
        }
        return expression;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nullif(X, 0)",
                "(X between 0 and 1)::int",
                "case X when 1 then 1 when 2 then 2 end",
                "fmod(X, 9)::int"
            })
    void nestedCopiesAreRefusedOnlyOnceTheyAreMany(String form) {
        project.file("data.csv", "x\n1\n");
        for (int levels : new int[] {16, 40}) {
            assertThat(project.steps("mutate: {x: '" + nested(form, levels) + "'}")
                            .mistake())
                    .contains("too large once it is expanded");
        }

        project.steps("mutate: {x: '" + nested(form, 5) + "'}").gives("x\n1\n");
    }

    @Test
    void aLongFlatExpressionIsNotRefused() {
        String branches = IntStream.range(0, 2000)
                .mapToObj(i -> "when " + i + " then " + 2 * i)
                .collect(joining(" "));
        project.file("data.csv", "x\n7\n")
                .steps("mutate: {x: case x + 1 " + branches + " end}")
                .run();

        assertThat(project.lines("out/result.csv")).containsExactly("x", "16");
    }

    @Test
    void aFilterAfterManyStepsThatEachCopyAColumnIsPlanned() {
        Stream<String> steps = IntStream.range(10, 50).mapToObj(i -> "mutate: {x: 'nullif(x, " + i + ")'}");
        project.file("data.csv", "x\n1\n2\n30\n")
                .steps(Stream.concat(steps, Stream.of("filter: x > 1")).toArray(String[]::new))
                .gives("x\n2\n");
    }

    private Project diamonds(int levels, String step) {
        String features = IntStream.rangeClosed(1, levels)
                .mapToObj(i -> step.replace("N", Integer.toString(i)).replace("P", Integer.toString(i - 1)))
                .collect(joining());
        return project.file("data.csv", "t,x\n0,1\n100,5\n").pipeline("""
                tables:
                  events: {read: {path: data.csv, types: {t: epoch_s}}, time: t}
                  result: {from: events, steps: [filter: x = 5, features: [f%d], drop: [t, x]], write: out/result.csv}
                features:
                  f0: {from: events, value: x}
                """.formatted(levels) + features);
    }

    @Test
    void diamondsOfLagsAreRefusedOnlyOnceTheyAreMany() {
        String diamond = "  aN: {value: fP, lag: 1s}\n  bN: {value: fP, lag: 2s}\n  fN: {value: aN + bN}\n";

        assertThat(diamonds(25, diamond).mistake()).contains("paths", "'from'");
        diamonds(3, diamond).gives("f3\n8\n");
    }

    @Test
    void aChainOfFeaturesThatEachCopyTheLastIsNotInlined() {
        diamonds(30, "  fN: {from: fP, value: 'nullif(fP, 9)'}\n").run();

        assertThat(project.lines("out/result.csv")).containsExactly("f30", "1");
    }
}
