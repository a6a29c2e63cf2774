package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.result.AuditFindings;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a split and an audit make of labels that other steps have moved or combined. */
class LabelsThroughStepsTest extends ProjectTest {
    private static final String SPLIT = "split: {test: '1970-01-01T00:00:50Z'}";

    /** The label {@code y} is the next event's {@code x}, which comes 10 seconds later. */
    private Project result(String start, String steps) {
        return project.file("events.csv", "k,t,x\na,10,1\na,20,2\na,30,4\na,40,8\na,50,16\na,60,32\n")
                .pipeline("""
                        tables:
                          events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}
                          labelled: {from: events, steps: [label: {from: events, value: sum(x), lookahead: 10s, as: y}]}
                          purged: {from: labelled, steps: [%s, select: [k, t, y]]}
                          inputs: {from: labelled, steps: [drop: [y]]}
                          rates: {from: labelled, steps: [group_by: k, summarise: {rate: avg(y)}]}
                          dated: {from: labelled, steps: [mutate: {day: t::date}]}
                          trained: {from: labelled, steps: [%1$s, filter: split = 'train', group_by: k, summarise: {rate: sum(y)::bigint}]}
                          alike: {from: events, steps: [label: {from: events, value: max(x), lookahead: 10s, as: z}]}
                          longer: {from: events, steps: [label: {from: events, value: max(x), lookahead: 20s, as: z}]}
                          overall: {from: labelled, steps: [summarise: {y: max(y)}, mutate: {split: "'all'"}]}
                          copied: {from: labelled, steps: [mutate: {at: t, moved: t}, mutate: {moved: moved - interval 1 hour}]}
                          untimed: {read: {path: events.csv, types: {t: epoch_s}}}
                          matched: {from: untimed, steps: [join: {with: labelled, by: [k, t, x]}]}
                          result: {from: %2$s, steps: [%3$s], write: out/result.csv}
                        """.formatted(SPLIT, start, steps));
    }

    private AuditFindings audit() {
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            return runner.audit("result", 2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            labelled         | mutate: {z: lead(y)}                                        | z
            labelled         | group_by: k, mutate: {z: avg(y)}                            | z
            labelled         | mutate: {t: t - interval 1 second}                          | y
            dated, time: day | filter: x > 0                                               | y
            copied, time: moved | filter: x > 0                                            | y
            labelled         | mutate: {z: count(*) over (order by y)}                     | z
            labelled         | mutate: {t: t::date}                                        | y
            labelled         | group_by: k, summarise: {t: min(t), z: max(y)}              | z
            labelled         | mutate: {z: lead(y)}, group_by: k, summarise: {t: max(t), z: max(z)} | z
            labelled         | join: {with: rates}                                         | rate
            events           | join: {with: labelled, by: k, on: t_labelled > t}           | y
            events           | label: {from: labelled, value: max(y), lookahead: 1s, as: z} | z
            """)
    void aSplitRefusesLabelsOfOtherTimes(String start, String steps, String column) {
        assertThat(result(start, steps + ", " + SPLIT).mistake())
                .contains("'" + column + "' is made of labels of other times than its row's");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            labelled         | mutate: {t: t::timestamptz}
            copied, time: at | filter: x > 0
            copied           | group_by: at, mutate: {y: max(y)}, ungroup
            matched, time: t | filter: x > 0
            labelled         | mutate: {weight: 1 / count(*) over (partition by y)}
            labelled         | group_by: x, summarise: {t: max(t), y: max(y)}
            """)
    void labelsThatLookNoFurtherThanBeforeArePurgedAsBefore(String start, String steps) {
        result(start, steps + ", " + SPLIT + ", filter: x < 32, select: [x, y]").gives("x,y\n1,2\n2,4\n4,8\n16,32\n");
    }

    @Test
    void aMeanOfTheTrainingLabelsMayFollowASplit() {
        assertThat(result("labelled", SPLIT + ", join: {with: rates}").mistake())
                .contains("Make 'rates' from rows that are split");
        result("labelled", SPLIT + ", join: {with: trained}, select: [x, rate]")
                .gives("x,rate\n1,14\n2,14\n4,14\n16,14\n");
        result(
                        "labelled",
                        SPLIT
                                + ", mutate: {mean: sum(y) filter (split = 'train') / 7}, distinct: [mean], select: [mean]")
                .gives("mean\n2.0\n");
    }

    @Test
    void oneThatIsDeclaredAgainIsPurgedByItsOwnLookahead() {
        result(
                        "labelled",
                        "mutate: {z: lead(y)}, label: {value: z, as: z, lookahead: 20s}, " + SPLIT
                                + ", select: [x, z, split]")
                .gives("x,z,split\n1,4,train\n2,8,train\n");
    }

    @Test
    void labelsThatAreJoinedOnTheRowsOwnTimeArePurged() {
        result("events", "join: {with: labelled, by: k, on: t_labelled = t}, " + SPLIT + ", select: [x, y]")
                .gives("x,y\n1,2\n2,4\n4,8\n16,32\n32,\n");
    }

    @Test
    void labelsOfOneInstantMayBeCombined() {
        result(
                        "labelled",
                        "mutate: {a: sum(y) over (partition by t)}, group_by: t, mutate: {b: max(y)}, ungroup, " + SPLIT
                                + ", select: [a, b, split]")
                .gives("a,b,split\n2,2,train\n4,4,train\n8,8,train\n32,32,test\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            events   | join: {with: labelled, by: [k, t]}      | 'y' of 'labelled'
            events   | union_all: {with: labelled, fill: true} | 'y' of 'labelled'
            labelled | join: {with: longer, by: [k, t]}        | 'z' of 'longer'
            labelled | union_all: {with: labelled, fill: true} | 'y' of 'labelled'
            labelled | join: {with: rates}                     | 'rate' of 'rates'
            """, quoteCharacter = '`')
    void noStepBringsUnpurgedLabelsAfterASplit(String start, String step, String column) {
        assertThat(result(start, SPLIT + ", " + step).mistake())
                .contains(column + " is made of labels, and comes after 'split'");
    }

    @Test
    void purgedLabelsAndOtherColumnsMayFollowIt() {
        result("events", SPLIT + ", join: {with: purged, by: [k, t]}, join: {with: inputs, by: [k, t]}, select: [x, y]")
                .gives("x,y\n1,2\n2,4\n4,8\n8,\n16,32\n32,\n");
    }

    @Test
    void soMayLabelsThatLookAsFarAsThePurgedOnes() {
        result("labelled", SPLIT + ", join: {with: alike, by: [k, t]}, select: [x, z]")
                .gives("x,z\n1,2\n2,4\n4,8\n16,32\n");
    }

    @Test
    void aSummaryOfAllLabelsMayBeListedUnderThoseOfTheParts() {
        result("labelled", SPLIT + ", group_by: split, summarise: {y: max(y)}, union_all: overall")
                .gives("split,y\ntrain,8\ntest,32\nall,32\n");
    }

    @Test
    void aBarsSummaryOfLabelsIsALabel() {
        result("labelled", "bars: {every: 2, summarise: {next: last(y), close: last(x), gain: next - close}}");
        assertThat(audit().exempt()).containsExactly("next", "gain");
    }

    @Test
    void aUnionWithLabelsExemptsNoOtherRows() {
        result("events", "mutate: {y: sum(x)}, union_all: labelled");
        assertThat(audit().leaks()).containsOnlyKeys("y");
    }
}
