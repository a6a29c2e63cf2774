package dev.millrace.internal.step.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class DoTest extends ProjectTest {
    @BeforeEach
    void writeFiles() {
        project.file("data.csv", "g,x\nb,3\na,1\n,5\nb,2\na,4\nb,6\n")
                .java("Steps", """
                        record Steps() implements GroupFunction {
                          public Handler declare(Columns columns) {
                            In.OfLong x = columns.readLong("x");
                            Out.OfLong step = columns.writeLong("step");
                            return group -> {
                              for (int row = 1; row < group.size(); row++) {
                                long before = x.get();
                                group.moveTo(row);
                                step.set(x.get() - before + 0 / (x.get() - 60));
                                group.emit();
                              }
                            };
                          }
                        }""")
                .java("Draw", """
                        record Draw() implements GroupFunction {
                          public Handler declare(Columns columns) {
                            Out.OfLong size = columns.writeLong("size");
                            Out.OfLong draw = columns.writeLong("draw");
                            return group -> {
                              size.set(group.size());
                              draw.set(group.random().nextLong());
                              group.emit();
                            };
                          }
                        }""");
    }

    private Project steps(String steps) {
        return project.pipeline(
                "code: [src/]\ntables:\n  result: {read: data.csv, write: out/result.csv, steps: [" + steps + "]}\n");
    }

    @Test
    void eachGroupComesWholeAndInOrder() {
        steps("group_by: [g], do: {class: Steps}").gives("g,step\nb,-1\nb,4\na,3");
        steps("arrange: [x desc], group_by: [g], do: {class: Steps}").gives("g,step\nb,-3\nb,-1\na,-3");
    }

    @Test
    void theResultIsInTheOrderOfTheGroupsAndThenAsEmitted() {
        steps("arrange: [x desc], group_by: [g], do: {class: Steps}, select: step, mutate: {sum: cumsum(step)}")
                .gives("step,sum\n-3,-3\n-3,-6\n-1,-7");
        steps("do: {class: Steps}, mutate: {n: row_number()}").gives("step,n\n-2,1\n4,2\n-3,3\n2,4\n2,5");
    }

    @Test
    void aTableWithNoGroupsIsOneEvenIfItIsEmpty() {
        steps("do: {class: Draw}, drop: [draw]").gives("size\n6");
        steps("filter: x > 9, do: {class: Draw}, drop: [draw]").gives("size\n0");
        steps("filter: x > 9, group_by: [g], do: {class: Draw}, drop: [draw]").gives("g,size");
    }

    @Test
    void drawsDependOnTheGroupAlone() {
        steps("group_by: [g], do: {class: Draw}, drop: [size]").run();
        List<String> all = project.lines("out/result.csv");
        assertThat(all.stream().map(line -> line.substring(line.indexOf(','))))
                .hasSize(4)
                .doesNotHaveDuplicates();
        project.gives(String.join("\n", all));

        steps("filter: x = 4, group_by: [g], do: {class: Draw}, drop: [size]").run();
        assertThat(project.lines("out/result.csv")).hasSize(2).isSubsetOf(all);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "NaN"})
    void theSignOfAZeroOrANanChangesNeitherTheGroupNorItsDraws(String value) {
        project.file("data.csv", "g,x\n%1$s,1\n%1$s,2\n1.5,3\n".formatted(value));
        steps("group_by: [g], do: {class: Draw}").run();
        String unsigned = String.join("\n", project.lines("out/result.csv"));

        steps("mutate: {g: 'if(x = 1, -g, g)'}, group_by: [g], do: {class: Draw}")
                .gives(unsigned);
    }

    @Test
    void manyGroupsOfAnySizeAreSharedOut() {
        project.parquet(
                        "data.parquet",
                        "SELECT if(i % 2 = 0, -1, i % 3001) AS g, i * i AS x FROM range(100, 60100) t(i)")
                .pipeline("""
                        code: [src/]
                        tables:
                          result: {read: data.parquet, steps: [group_by: [g], do: {class: Steps}], write: out/result.csv}
                        """);
        assertThat(project.tasksRun(Project.DEFAULT).get("result, step 2 (do): do"))
                .isBetween(3, 4);
        String sorted = "SELECT md5(string_agg(g || ' ' || step, ',' ORDER BY g, step)) FROM ";
        assertThat(project.text(sorted + "'out/result.csv'"))
                .isEqualTo(project.text(sorted
                        + "(SELECT g, x - lag(x) OVER (PARTITION BY g ORDER BY x) AS step FROM 'data.parquet')"));
    }

    @Test
    void aGroupThatThrowsIsNamedOrSetAsideWhole() {
        project.file("data.csv", "g,x,note\na,1,p\nb,2,q\nb,3,r\na,5,s\nb,60,t\nc,1,u\nc,8,v\n");
        assertThat(steps("group_by: [g], do: {class: Steps}").failure())
                .contains("Steps failed on the group where g = 'b'", "Steps.java:9", "by zero", "bad_rows: reject");

        steps("group_by: [g], do: {class: Steps, bad_rows: reject}").gives("g,step\na,4\nc,7");
        assertThat(project.text("SELECT row->>'note' FROM 'rejects/pipeline/result.csv' WHERE reason LIKE '%by zero%'"))
                .containsExactlyInAnyOrder("q", "r", "t");
    }

    @Test
    void aFunctionMayNotWriteAColumnOfTheGroup() {
        assertThat(steps("rename: {size: g}, group_by: [size], do: {class: Draw}")
                        .mistake())
                .contains("writes 'size'");
    }
}
