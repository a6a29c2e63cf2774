package dev.millrace.internal.step.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class VerbsTest extends ProjectTest {
    @BeforeEach
    void writeData() {
        project.file("data.csv", "g,x,who\na,3,ann\nb,10,bo\na,1,cy\n,7,di\na,3,ed\nb,,flo\n,5,gus\n");
    }

    @Test
    void columnsAreKeptDroppedAndSwapped() {
        project.steps("filter: x > 5", "select: [WHO, x, g]", "rename: {x: who, who: x}", "drop: [g]")
                .gives("x,who\nbo,10\ndi,7");
    }

    @Test
    void laterColumnsSeeEarlierOnes() {
        project.steps(
                        "filter: who = 'cy'",
                        "mutate: {x: x + 1, y: x * 10, z: who.upper(), w: z.lower(), l: 'list_sum([v + y for v in [1, 2]])'}")
                .gives("g,x,who,y,z,w,l\na,2,cy,20,CY,cy,43");
    }

    @Test
    void aggregatesInMutateAndFilterRangeOverTheWholeGroup() {
        project.steps(
                        "group_by: [g]",
                        "mutate: {rest: sum(x) - x, wide: max(x - min(x))}",
                        "ungroup",
                        "filter: x > median(x)",
                        "drop: [x]")
                .gives("g,who,rest,wide\nb,bo,0,0\n,di,5,2\n,gus,7,2");
    }

    @Test
    void windowFunctionsKeepToTheGroupAndBreakTiesBySourceOrder() {
        project.steps(
                        "group_by: [g]",
                        "mutate: {n: row_number() over (order by x desc), r: rank() over (order by x desc), before: lag(who) over ()}",
                        "mutate: {upto: sum(x) over (order by x), top: first_value(who) over (order by x desc)}",
                        "ungroup",
                        "select: [who, n, r, before, upto, top]")
                .gives("""
                        who,n,r,before,upto,top
                        ann,1,1,,7,ann
                        cy,3,3,ann,1,ann
                        ed,2,1,cy,7,ann
                        bo,1,1,,10,bo
                        flo,2,2,bo,10,bo
                        di,1,1,,12,di
                        gus,2,2,di,5,di
                        """);
    }

    @Test
    void summariesMergeAcrossBlocks() {
        project.steps(
                        "group_by: [g]",
                        "summarise: {n: count(*), x: sum(x), each: x / n, mean: avg(x * 3), low: min(who)}")
                .gives("g,n,x,each,mean,low\na,3,7,2.3333333333333335,7.0,ann\nb,2,10,5.0,30.0,bo\n,2,12,6.0,18.0,di");
    }

    @Test
    void summariesThatDependOnOrderFollowTheArrangement() {
        project.steps(
                        "arrange: [x desc]",
                        "group_by: [g]",
                        "summarise: {a: first(who), z: last(who), all: \"string_agg(who, ' ')\", kinds: count(distinct x), w: 'wavg(x, 2)'}")
                .gives(
                        "g,a,z,all,kinds,w\na,ann,cy,ann ed cy,2,2.3333333333333335\nb,bo,flo,bo flo,1,10.0\n,di,gus,di gus,2,6.0");
    }

    @Test
    void noRowsSummariseToOneAndGroupToNone() {
        project.steps("filter: x > 99", "summarise: {n: count(*), total: sum(x), mean: avg(x)}")
                .gives("n,total,mean\n0,,");
        project.steps("filter: x > 99", "count: [g]").gives("g,n");
    }

    @Test
    void countKeepsTheGroupsInForce() {
        project.steps("group_by: [g]", "count: [x]", "summarise: {most: max(n)}")
                .gives("g,most\na,2\nb,1\n,1");
    }

    @Test
    void anArrangementLastsThroughLaterStepsWithNullsLast() {
        project.steps(
                        "arrange: [who desc]",
                        "arrange: [g desc, x]",
                        "group_by: [g]",
                        "mutate: {n: count(*)}",
                        "ungroup",
                        "select: [who]")
                .givesInOrder("who\nbo\nflo\ncy\ned\nann\ngus\ndi");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "left | a,ann,1 a,cy,1 a,ed,1 b,bo,2 b,bo,3 b,flo,2 b,flo,3 ,di, ,gus,",
                "inner | a,ann,1 a,cy,1 a,ed,1 b,bo,2 b,bo,3 b,flo,2 b,flo,3"
            })
    void nullKeysMatchNothingAndClashingColumnsGetASuffix(String how, String rows) {
        project.file("other.csv", "code,x\na,1\nb,2\nb,3\n,4\nz,5\n")
                .pipeline("""
                        tables:
                          other: {read: other.csv}
                          result:
                            read: data.csv
                            steps: [{join: {with: other, by: {g: code}, how: %s}}, {drop: [x]}]
                            write: out/result.csv
                        """.formatted(how))
                .gives("g,who,x_other\n" + rows.replace(' ', '\n'));
    }

    @Test
    void valuesThatParquetWouldChangeSurviveAShuffle() {
        project.file("data.csv", "g,x\na,9000000000000000001\nb,2\na,9000000000000000000\n")
                .steps(
                        "mutate: {span: to_microseconds(7), file_row_number: 5}",
                        "group_by: [g, span, file_row_number]",
                        "summarise: {s: sum(x)}",
                        "mutate: {half: s // 2, n: row_number() over (order by s)}")
                .gives(
                        "g,span,file_row_number,s,half,n\na,00:00:00.000007,5,18000000000000000001,9000000000000000000,2\nb,00:00:00.000007,5,2,1,1");
    }

    @Test
    void timestampsWithNanosecondsWorkLikeAnyOther() {
        project.file("data.csv", "t\n2024-01-01T23:59:59.999999999Z\n2024-01-02T00:00:00.000000001Z\n")
                .steps(
                        "mutate: {later: t + interval 1 hour, h: hour(t), early: t < date '2024-01-02', gap: epoch(max(t) - t) < 1}",
                        "drop: [t]")
                .gives(
                        "later,h,early,gap\n2024-01-02T00:59:59.999999999Z,23,true,true\n2024-01-02T01:00:00.000000001Z,0,false,true");
    }

    @Test
    void aParameterStaysTextInsideQuotes() {
        project.file("data.csv", "who\nO'Brien\nbo\n")
                .set("name", "O'Brien")
                .steps("filter: /* it's ${name} */ who = '${name}'")
                .gives("who\nO'Brien");
    }

    @Test
    void aNegativeParameterStartsNoComment() {
        project.set("n", "-5").steps("filter: x > 1-${n} and g = 'b'").gives("g,x,who\nb,10,bo");
    }

    @Test
    void castsOfTimestampsKeepToTheZoneAndNeverRoundUp() {
        project.file("data.csv", "t,n\n2024-01-01T10:00:00Z,2024-01-01T00:00:00.999999999Z\n")
                .steps(
                        "mutate: {clock: t::time, fine: n::time, micro: n::timestamptz, local: n::timestamp}",
                        "drop: [t, n]")
                .gives(
                        "clock,fine,micro,local\n10:00:00,00:00:00.999999,2024-01-01T00:00:00.999999Z,2024-01-01T00:00:00.999999Z");
    }

    @Test
    void aFailingExpressionIsNamedWithItsRow() {
        project.steps("mutate: {fine: x + 1}", "filter: who <> 'ann'", "mutate: {bad: who::integer}");

        assertThat(project.failure())
                .startsWith("pipeline.yaml:8:23: 'who::integer' failed on data.csv, row 2, where who = 'bo'");
    }

    @Test
    void distinctKeepsTheFirstRowOfEachValue() {
        project.file("data.csv", "g,k,x\na,1,0.0\nb,1,5\na,,NaN\na,1,-0.0\na,,NaN\na,2,7\nb,1,4\n");

        project.steps("distinct").gives("g,k,x\na,1,0.0\nb,1,5.0\na,,NaN\na,2,7.0\nb,1,4.0\n");
        project.steps("distinct: [k]").gives("g,k,x\na,1,0.0\na,,NaN\na,2,7.0\n");
        project.steps("arrange: [x]", "group_by: [g]", "distinct: k")
                .givesInOrder("g,k,x\na,1,0.0\nb,1,4.0\na,2,7.0\na,,NaN\n");
    }
}
