package dev.millrace.internal.step.stream.bars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

public class BarsTest extends ProjectTest {
    private Project steps(String roles, String steps) {
        return project.pipeline("""
                tables:
                  events: {read: {path: data.csv, types: {t: epoch_s}}, time: t, %s}
                  result: {from: events, steps: [%s], write: out/result.csv}
                """.formatted(roles, steps));
    }

    @Test
    void anEventThatPassesSeveralMultiplesClosesOneBarAndTheOpenBarIsLeftOut() {
        project.file("data.csv", "k,t,p,q\na,1,10,4\na,2,12,\na,3,11,0\na,4,9,33\na,5,8,3\na,6,7,9\n,7,1,50\n");
        steps("key: k", """
                bars: {every: 10, of: q, summarise: {high: max(p), low: min(p), range: high - low, q: sum(q),
                        mid: median(p), at: epoch(as_of()) + 0 * count(*)}}, drop: [t]""").gives("k,high,low,range,q,mid,at\na,12,9,3,37,10.5,4.0\na,8,8,0,3,8.0,5.0");
    }

    @Test
    void summariesMayBeListsOrText() {
        project.file("data.csv", "t,v,x\n1,b,1.5\n2,a,\n3,b,2.5\n4,,\n5,,\n6,,\n");
        steps("", """
                bars: {every: 3, summarise: {usual: mode(v), top: "top_k(v, 5)", latest: "last_k(x, 2)"}},
                mutate: {top: "array_to_string(top, ' ')", latest: "latest[1] || '/' || len(latest)"},
                select: [usual, top, latest]""").gives("usual,top,latest\nb,b a,2.5/2\n,\"\",");
    }

    /** The second bar has no venue or y, and its ages count from its own time. */
    @Test
    void summariesMayHaveTwoInputsOrAges() {
        project.file("data.csv", "t,v,x,y\n1,b,4,9\n2,c,8,17\n3,,2,5\n4,,4,\n5,,2,\n6,,1,\n");
        steps("", """
                bars: {every: 3, summarise: {dearest: "arg_max(v, x)", at_last: "arg_max(x, v)", big: count_if(x > 3),
                  slope: "round(regr_slope(y, x), 9)", faded: "round(decayed_sum(x, '1s'), 9)",
                  idle: since_last() filter (x > 3)}}, drop: [t]""").gives("dearest,at_last,big,slope,faded,idle\nc,8,2,2.0,7.0,1.0\n,,1,,3.0,2.0");
    }

    @Test
    void sketchesAreCarriedThroughALongBar() {
        project.parquet("in.parquet", "SELECT to_timestamp(i) AS t, i AS x, 'v' || i % 3 AS v FROM range(3000) r(i)")
                .pipeline("""
                tables:
                  result:
                    read: in.parquet
                    time: t
                    steps:
                      - bars: {every: 3000, summarise: {n: approx_count_distinct(v), mid: "approx_quantile(x, 0.5)"}}
                    write: out/result.csv
                """)
                .run(2000);
        assertThat(project.text("SELECT n, abs(mid / 1500 - 1) < 0.02 FROM 'out/result.csv'"))
                .containsExactly("3|true");
    }

    @Test
    void decimalsAndHugeIntegersAreAddedExactly() {
        project.file("data.csv", "t,q\n1,9007199254740992\n2,1\n3,9007199254740992\n4,0\n5,1\n");
        steps("", "bars: {every: 9007199254740993, of: q, summarise: {n: count(*)}}, select: [n]")
                .givesInOrder("n\n2\n3");
        steps("", "bars: {every: 0.8, of: 'if(epoch(t) = 1, 0.7, 0.1)', summarise: {n: count(*)}}, select: [n]")
                .gives("n\n2");
    }

    @Test
    void groupsInForceAreTheKeyAndDatesStayDates() {
        project.file("data.csv", "d,k,j,x\n2024-01-01,a,1,1\n2024-01-02,a,2,2\n2024-01-03,a,1,3\n2024-01-03,b,1,4\n")
                .pipeline("""
                tables:
                  result:
                    read: data.csv
                    time: d
                    key: k
                    steps: [group_by: [k, j], bars: {every: 2, summarise: {since: first(d), big: max(x::hugeint * 4)}}]
                    write: out/result.csv
                """)
                .gives("k,j,d,since,big\na,1,2024-01-03,2024-01-01,12");
    }

    @Test
    void aLateEventJoinsTheBarThatIsOpenWhenItArrives() {
        project.file("data.csv", "t,late,p\n1,5,10\n2,0,20\n3,0,30\n4,0,40\n5,2,50\n9,,60\n")
                .pipeline("""
                tables:
                  events:
                    read: {path: data.csv, types: {t: epoch_s}}
                    steps: [mutate: {seen: t + to_seconds(late)}]
                    time: t
                    known_at: seen
                  result:
                    from: events
                    steps:
                      - bars: {every: 2, summarise: {open: first(p), close: last(p)}}
                      - mutate: {closed: epoch(t), known: epoch(seen)}
                      - drop: [t, seen]
                    write: out/result.csv
                """)
                .gives("open,close,closed,known\n20,30,3.0,3.0\n10,40,4.0,6.0\n50,60,9.0,7.0");
    }

    @Test
    void aBarSeesEarlierBarsAndItsLabelLeavesOutItsOwnEvents() {
        project.file("data.csv", "t,q\n1,1\n2,2\n3,4\n4,8\n5,16\n6,32\n")
                .pipeline("""
                tables:
                  events: {read: {path: data.csv, types: {t: epoch_s}}, time: t, until: 1970-01-01T00:00:09Z}
                  bars: {from: events, steps: [bars: {every: 2, summarise: {volume: sum(q)}}]}
                  result:
                    from: bars
                    steps:
                      - features: [before]
                      - label: {from: events, value: sum(q), lookahead: 2s}
                      - select: [volume, before, label]
                    write: out/result.csv
                features:
                  before: {from: bars, value: volume}
                """)
                .gives("volume,before,label\n3,,12\n12,3,48\n48,12,0");
    }

    @Test
    void aLabelOverBarsThatHoldItsRowsNeedsAGap() {
        project.file("data.csv", "t,q\n1,1\n2,2\n3,4\n4,8\n5,16\n6,32\n");
        String pipeline = """
                tables:
                  events: {read: {path: data.csv, types: {t: epoch_s}}, time: t}
                  pairs: {from: events, steps: [bars: {every: 2, summarise: {volume: sum(q), close: last(q)}}, mutate: {twice: 2 * volume}]}
                  large: {from: pairs, steps: [filter: twice > 9, select: [t, close]]}
                  dear: {from: pairs, steps: [filter: close > 2]}
                  result: {from: events, steps: [%s, select: [label]], write: out/result.csv}
                features:
                  traded: {from: pairs, value: sum(volume), window: 2s}
                  closed: {from: pairs, value: close}
                """;
        String coming = "label: {from: pairs, value: sum(volume), lookahead: 2s}";

        for (String steps : List.of(
                coming,
                "bars: {every: 3}, " + coming,
                "label: {from: pairs, value: count(*), where: twice > 9, lookahead: 2s}",
                "label: {feature: traded, lookahead: 2s}",
                "label: {barrier: traded, up: 9, lookahead: 2s}")) {
            assertThat(project.pipeline(pipeline.formatted(steps)).mistake()).contains("'pairs'", "'gap'");
        }
        assertThat(project.pipeline(pipeline.formatted("label: {from: large, value: count(*), lookahead: 2s}"))
                        .mistake())
                .contains("'large' is filtered by a summary of bars", "'gap'");
        project.pipeline(pipeline.formatted("label: {from: dear, value: count(*), lookahead: 2s}"))
                .gives("label\n0\n1\n1\n1");
        project.pipeline(pipeline.formatted(coming.replace("}", ", gap: 2s}"))).gives("label\n12\n12");
        project.pipeline(pipeline.formatted("bars: {every: 2}, " + coming)).gives("label\n12\n48");
        project.pipeline(pipeline.formatted(coming.replace("sum(volume)", "max(close)")))
                .gives("label\n2\n8\n8\n32");
        project.pipeline(pipeline.formatted("label: {barrier: closed, up: 8, lookahead: 2s}"))
                .gives("label\n0\n1\n1\n1");
    }

    @Test
    void longBarsAreFoldedAsTheyGrowAndANewDayReplaysOnlyTheEnd() {
        String events = "SELECT to_timestamp(i) AS t, i AS x, 1 / (i + 1) AS y FROM range(%d, %d) r(i)";
        project.parquet("in/a.parquet", events.formatted(0, 8192)).pipeline("""
                tables:
                  result:
                    read: in/*.parquet
                    time: t
                    steps:
                      - bars: {every: 3000, summarise: {open: first(x), close: last(x), total: sum(x), y: sum(y)}}
                    write: out/result.csv
                """);
        project.run();
        List<String> whole = project.lines("out/result.csv");
        int before = replays();
        assertThat(project.lines("out/result.csv")).isEqualTo(whole);
        assertThat(project.text("SELECT open, close, total FROM 'out/result.csv'"))
                .containsExactly("0|2999|4498500", "3000|5999|13498500");

        project.parquet("in/b.parquet", events.formatted(8192, 8300));
        assertThat(replays()).isLessThanOrEqualTo(2).isLessThan(before);
    }

    private int replays() {
        return project.tasksRun(2000).entrySet().stream()
                .filter(stage -> stage.getKey().contains("replay"))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    @Test
    void anAmountThatIsNegativeOrNotFiniteFailsAndNamesItsRow() {
        project.file("data.csv", "t,q,x\n1,1,1.5\n2,-3,NaN\n");
        assertThat(steps("", "bars: {every: 5, of: q}").failure()).contains("data.csv", "'of' cannot be -3");
        assertThat(steps("", "bars: {every: 5, of: x}").failure()).contains("data.csv", "'of' cannot be NaN");
    }

    @Test
    void mistakesAreExplained() {
        project.file("data.csv", "k,t,q\na,1,1\n");
        assertThat(steps("", "bars: {every: 1m}").mistake()).contains("a number above 0");
        assertThat(steps("", "bars: {every: 1, summarise: {x: sum(previous(q))}}")
                        .mistake())
                .contains("'features' first");
        assertThat(steps("", "bars: {every: 1.5}").mistake()).contains("whole number");
        assertThat(steps("", "bars: {every: 1, of: k}").mistake()).contains("'of' is a number");
        assertThat(steps("", "bars: {every: 1, of: sum(q)}").mistake()).contains("takes no aggregate");
        assertThat(steps("", "bars: {every: 1, summarise: {x: q}}").mistake()).contains("needs an aggregate");
        assertThat(steps("", "bars: {every: 1, summarise: {t: max(q)}}").mistake())
                .contains("another name");
    }
}
