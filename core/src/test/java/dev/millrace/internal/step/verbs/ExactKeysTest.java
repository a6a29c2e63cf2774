package dev.millrace.internal.step.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** 2^53 + 1 is no double, and would round to 2^53. */
public class ExactKeysTest extends ProjectTest {
    private Project combining(String id, String step) {
        return project.file("whole.csv", "id,t\n" + id + ",2024-01-02\n,2024-01-02\n")
                .file("real.csv", "id,t\n9007199254740992,2024-01-01\n")
                .pipeline("""
                        tables:
                          real: {read: {path: real.csv, types: {id: double}}, time: t, key: id}
                          result: {read: whole.csv, time: t, steps: [%s, count: []], write: out/result.csv}
                        features:
                          seen: {from: real, value: count(*)}
                        """.formatted(step));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "join: {with: real, by: [id], how: inner}",
                "join: {with: real, by: [id], how: semi}",
                "features: [seen], filter: seen > 0",
                "union_all: real, filter: id > 0, distinct: [id]"
            })
    void anIntegerNeverMatchesADoubleThatItDoesNotEqual(String step) {
        assertThat(combining("9007199254740993", step).failure()).contains("'id'", "9007199254740993", "2^53");

        combining("9007199254740992", step).gives("n\n1\n");
    }
}
