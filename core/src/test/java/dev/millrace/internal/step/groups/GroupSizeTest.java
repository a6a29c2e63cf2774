package dev.millrace.internal.step.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.Test;

class GroupSizeTest extends ProjectTest {
    @Test
    void aGroupThatMemoryCannotHoldIsRefusedWithItsKey() {
        project.parquet("data.parquet", "SELECT if(i < 10, 'small', 'large') AS g, 1 AS x FROM range(1000000) t(i)")
                .java("Wide", """
                        record Wide() implements GroupFunction {
                          public Handler declare(Columns columns) {
                            for (int i = 0; i < 5000; i++) columns.readLong("x");
                            columns.writeLong("y");
                            return Group::emit;
                          }
                        }""")
                .pipeline("""
                        code: [src/]
                        tables:
                          result: {read: data.parquet, steps: [group_by: [g], do: {class: Wide}], write: out/result.csv}
                        """);
        assertThat(project.failure()).contains("the group where g = 'large' has 999,990 rows", "--memory");
    }
}
