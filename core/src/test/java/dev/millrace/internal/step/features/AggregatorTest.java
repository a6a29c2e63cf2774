package dev.millrace.internal.step.features;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public class AggregatorTest extends ProjectTest {
    /** The greatest fall from one value to a later one, which depends on their order. */
    public static final String DRAWDOWN = """
            public record Drawdown() implements dev.millrace.api.Aggregator<Drawdown.Run> {
                record Run(double[] range, double fall, boolean any, int count) {}

                public Run empty() { return new Run(new double[2], 0, false, 0); }

                public Run add(Run run, double... x) {
                    if (x[0] == 666) throw new IllegalStateException("unlucky");
                    Run one = new Run(new double[] {x[0], x[0]}, 0, true, 1);
                    return run.any() ? merge(run, one) : one;
                }

                public Run merge(Run a, Run b) {
                    double[] range = {Math.min(a.range[0], b.range[0]), Math.max(a.range[1], b.range[1])};
                    return new Run(range, Math.max(a.range[1] - b.range[0], Math.max(a.fall, b.fall)), true, a.count + b.count);
                }

                public double finish(Run run) { return run.any() && run.count() > 0 ? run.fall() : -1; }
            }
            """;

    private void pipeline(String source, String name, String feature) {
        project.file("src/Drawdown.java", source).pipeline("""
                code: src/
                aggregates: {%s: {class: Drawdown}}
                tables:
                  events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}
                  result: {from: events, steps: [{features: [fall]}, {select: [id, fall]}], write: out/result.csv}
                features:
                  fall: {from: events, %s}
                """.formatted(name, feature));
    }

    @Test
    void statesMergeInTimeOrderHoweverTheWindowIsCut() {
        int[] values = new Random(1).ints(80, 0, 600).toArray();
        StringBuilder expected = new StringBuilder("id,fall\n0,\n");
        for (int time = 1; time < values.length; time++) {
            int fall = 0;
            for (int from = Math.max(0, time - 30); from < time; from++) {
                for (int to = from; to < time; to++) {
                    fall = Math.max(fall, values[from] - values[to]);
                }
            }
            expected.append(time + "," + fall + ".0\n");
        }
        project.file(
                "events.csv",
                "id,k,t,x\n"
                        + IntStream.range(0, values.length)
                                .mapToObj(i -> i + ",a," + i + "," + values[i] + "\n")
                                .collect(joining()));
        pipeline(DRAWDOWN, "drawdown", "value: drawdown(x), window: 30s");

        assertThat(project.tasksRun(2).keySet()).anyMatch(stage -> stage.contains("summaries"));
        assertThat(project.lines("out/result.csv"))
                .containsExactlyInAnyOrderElementsOf(expected.toString().lines().toList());
    }

    @Test
    void anExceptionNamesTheLineTheKeyAndTheEvent() {
        project.file("events.csv", "id,k,t,x\n1,a,1,1\n2,b,1,666\n3,c,1,1\n4,a,2,1\n5,b,2,1\n6,c,2,1\n");
        pipeline(DRAWDOWN, "drawdown", "value: drawdown(x)");

        assertThat(project.failure())
                .contains(
                        "for the key 'b'",
                        "adding [666.0] from the event at 1970-01-01T00:00:01Z",
                        "Drawdown.java:7 threw IllegalStateException: unlucky");
    }

    @Test
    void mistakesAreFoundBeforeAnythingRuns() {
        project.file("events.csv", "id,k,t,x\n1,a,1,1\n");

        pipeline(DRAWDOWN, "median", "value: median(x)");
        assertThat(project.mistake()).contains("pipeline.yaml:2:14", "already a function 'median'");
        pipeline(DRAWDOWN, "drawdown", "value: 'drawdown(x, x)'");
        assertThat(project.mistake()).contains("drawdown() takes 1 number");
        pipeline(DRAWDOWN.replace("int count", "Integer count"), "drawdown", "value: drawdown(x)");
        assertThat(project.mistake()).contains("'count' has the type Integer, but may only be");
    }
}
