package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Series, bars, late events, grids, spans and splits, on cases small enough to work out by hand. */
public class TrainingSetTest extends ProjectTest {
    private static final String EVENTS = "events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}";

    /** A result that starts from asks.csv, whose times are seconds, and keeps all but its key and time. */
    private void asking(String tables, String features, String... steps) {
        project.pipeline(
                "tables:\n  " + tables + "\n  result:\n    read: {path: asks.csv, types: {t: epoch_s}}\n    time: t\n"
                        + "    write: out/result.csv\n    steps: [" + String.join(", ", steps)
                        + ", {drop: [k, t]}]\nfeatures:\n" + features.indent(2));
    }

    @Test
    void aSeriesHasOneValueForEachInstantHoweverItIsRead() {
        project.file("events.csv", "k,t,x\na,1,4\na,2,100\na,2,6\nb,2,1\na,3,\n")
                .file("asks.csv", "id,k,t\n1,a,2\n2,a,4\n3,b,4\n");
        asking(EVENTS, """
                price: {from: events, value: x}
                stored: {from: events, value: x, where: "true"}
                inlined: {from: price, value: count(*) * 100 + sum(price)}
                same: {from: stored, value: count(*) * 100 + sum(stored)}
                everyone: {from: price, by: [], value: count(*) * 100 + sum(price)}
                """, "{features: [inlined, same, everyone]}");

        project.gives("id,inlined,same,everyone\n1,104,104,104\n2,310,310,411\n3,101,101,411\n");
    }

    @Test
    void aSharedSubtreeIsComputedOnceAndAPriceIsNeverStored() {
        project.file("events.csv", "k,t,x\na,1,4\na,2,6\n").file("asks.csv", "id,k,t\n1,a,3\n");
        asking(EVENTS, """
                price: {from: events, value: x}
                total: {from: price, value: sum(price)}
                high: {from: total, value: max(total)}
                middle: {from: total, value: median(total), lag: 1s}
                both: {value: high + middle}
                """, "{features: [both, high]}");

        Map<String, Integer> tasks = project.tasksRun(Project.DEFAULT);

        assertThat(tasks).containsEntry("total: series", 1).doesNotContainKey("price: series");
        assertThat(project.lines("out/result.csv")).containsExactly("id,both,high", "1,14.0,10");
    }

    @Test
    void barsGoOnAfterTheLastEventAndLeaveAWindowByTheirEnd() {
        project.file("events.csv", "k,t,x\na,13,5\na,27,7\na,28,9\n")
                .file("asks.csv", "id,k,t\n1,a,19\n2,a,30\n3,a,35\n4,a,1000\n");
        asking(EVENTS, """
                high: {from: events, value: max(x), every: 10s}
                low: {from: events, value: min(x), every: 10s}
                width: {value: high - low}
                bars: {from: high, value: count(*)}
                mean_width: {from: width, value: avg(width), window: 20s}
                """, "{features: [bars, mean_width]}");

        project.gives("id,bars,mean_width\n1,0,\n2,2,1.0\n3,2,1.0\n4,99,\n");
    }

    @Test
    void aMonthGoesBackToTheLastDayOfAShorterOne() {
        project.file("events.csv", "k,t,x\na,2025-02-28T12:00:00Z,1\na,2025-03-01T00:00:00Z,2\n")
                .file("asks.csv", "id,k,t\n1,a,1743289200\n2,a,1743296400\n3,a,1743465600\n");
        // 29 March at 23:00, 30 March at 01:00, and 1 April.
        asking(
                "events: {read: events.csv, time: t, key: k}",
                "month: {from: events, value: sum(x), window: 1mo}",
                "{features: [month]}");

        project.gives("id,month\n1,2\n2,3\n3,2\n");
    }

    @Test
    void anEventKnownOnADateIsVisibleWhenThatDayIsOver() {
        project.file("events.csv", "k,t,seen,x\na,10,1970-01-02,1\na,20,,2\n")
                .file("asks.csv", "id,k,t\n1,a,21\n2,a,172799\n3,a,172800\n");
        asking(EVENTS.replace("key: k", "key: k, known_at: seen"), """
                total: {from: events, value: sum(x), inclusive: true}
                oldest: {from: events, value: first(x)}
                """, "{features: [total, oldest]}");

        project.gives("id,total,oldest\n1,2,2\n2,2,2\n3,3,1\n");
    }

    @Test
    void asOfIsTheTimeAtWhichTheFeatureIsEvaluated() {
        project.file("events.csv", "k,t,x\na,10,1\n").file("asks.csv", "id,k,t\n1,a,5\n2,a,37\n3,a,\n");
        asking(EVENTS, """
                age: {from: events, value: epoch(as_of()) - epoch(t)}
                stale: {from: events, value: epoch(as_of()) - epoch(max(t)), lag: 8s, every: 10s}
                second: {value: second(as_of())}
                """, "{features: [age, stale, second]}");

        project.gives("id,age,stale,second\n1,,,5\n2,27.0,10.0,37\n3,,,\n");
    }

    @Test
    void aSeriesKeepsTheKeyMapOfItsFeature() {
        project.file("events.csv", "k,t,x\na,1,1\na,2,2\nb,1,5\n").file("asks.csv", "id,k,payer,payee,t\n1,z,a,b,9\n");
        asking(EVENTS, """
                paid: {from: events, by: {payer: k}, value: sum(x)}
                peak: {from: paid, value: max(paid)}
                theirs: {from: paid, by: {payee: k}, value: max(paid)}
                """, "{features: [peak, theirs]}", "{drop: [payer, payee]}");

        project.gives("id,peak,theirs\n1,3,5\n");
    }

    @Test
    void featuresByUnrelatedKeysMakeNoSeries() {
        project.file("events.csv", "k,t,x\na,1,1\n").file("asks.csv", "id,k,t\n1,a,9\n");
        asking(EVENTS, """
                out: {from: events, by: {payer: k}, value: sum(x)}
                back: {from: events, by: {payee: k}, value: sum(x)}
                net: {value: out - back}
                peak: {from: net, value: max(net)}
                loop: {from: loop, value: max(loop)}
                """, "{features: [peak]}");

        assertThat(project.mistake()).contains("pipeline.yaml:12:16", "go by different keys", "loop -> loop");
    }

    @Test
    void aGridOverKeysStartsAtTheFirstEventThatIsKnown() {
        project.file("events.csv", "k,t,seen\n,1,1\na,2,15\nb,30,30\n")
                .file("keys.csv", "k\na\nc\nc\n")
                .pipeline("""
                tables:
                  keys: {read: keys.csv}
                  result:
                    read: {path: events.csv, types: {t: epoch_s, seen: epoch_s}}
                    time: t
                    key: k
                    known_at: seen
                    steps: [{grid: {every: 10s, keys: keys}}, {mutate: {t: epoch(t)::int}}]
                    write: out/result.csv
                """);

        project.gives("k,t\na,20\na,30\nc,20\nc,30\n");
    }

    @Test
    void aTableOfKeysMayHaveAnotherNameForItsKey() {
        project.file("events.csv", "k,t\na,13\nb,31\n")
                .file("shops.csv", "town,code\nLeeds,a\nYork,c\nHull,\n")
                .pipeline("tables:\n  " + EVENTS + "\n" + """
                  shops: {read: shops.csv, key: code}
                  result:
                    from: events
                    steps: [{grid: {every: 10s, keys: shops}}, {mutate: {t: "epoch(t)::int"}}]
                    write: out/result.csv
                """);

        project.gives("k,t\na,20\na,30\nc,20\nc,30\n");
    }

    @Test
    void aNameThatIsOutOfReachIsExplained() {
        project.file("events.csv", "k,t,x\na,0,1\n").file("asks.csv", "id,k,t\n1,a,6\n");
        asking(EVENTS + "\n  bare: {from: events, steps: [{drop: [t]}]}", """
                price: {from: events, value: x}
                newest: {from: price, value: max(t)}
                dear: {from: events, value: count(*), where: x > price}
                untimed: {from: bare, value: x}
                """, "{features: [price]}");

        assertThat(project.mistake())
                .contains(
                        "the feature 'price' is a series with one column",
                        "'price': that is a feature, and only the columns of 'events'",
                        "the table 'bare' loses its 'time' column");
    }

    @Test
    void theLimitOnAGridCanBeMoved() {
        String pipeline = "tables:\n  " + EVENTS
                + "\n  result: {from: events, steps: [{grid: {every: 1s, max_rows: %s}}, {count: [k]}], write: out/result.csv}\n";
        project.file("events.csv", "k,t\na,0\na,30\n").pipeline(pipeline.formatted("29"));

        assertThat(project.failure()).contains("about 30 rows", "the limit is 29", "max_rows");
        project.pipeline(pipeline.formatted("30")).gives("k,n\na,30\n");
    }

    @Test
    void aSpanLeavesOutTheRowsOwnInstantOnlyForItsOwnEvents() {
        project.file("events.csv", "id,k,t\n1,a,0\n2,a,10\n3,a,10\n4,a,99\n")
                .file("asks.csv", "id,k,t\n1,a,0\n2,a,10\n3,a,10\n4,a,99\n")
                .pipeline("tables:\n  " + EVENTS + "\n" + """
                  own: {from: events, steps: [{filter: id < 3}, {label: {from: events, value: sum(id), lookahead: 10s, as: own}}]}
                  result:
                    read: {path: asks.csv, types: {t: epoch_s}}
                    time: t
                    steps:
                      - label: {from: events, value: sum(id), lookahead: 10s}
                      - join: {with: own, by: [id], how: inner}
                      - select: [id, label, own]
                    write: out/result.csv
                """);

        project.gives("id,label,own\n1,1,5\n2,5,0\n");
    }

    @Test
    void aSplitPurgesByTheLongestLookahead() {
        project.file("events.csv", "k,t,x\na,0,1\na,99,2\n")
                .file("asks.csv", "id,k,t\n1,a,6\n2,a,7\n3,a,10\n4,a,16\n5,a,17\n6,a,20\n7,a,\n");
        asking(
                EVENTS,
                "x: {from: events, value: x}",
                "{label: {feature: x, lookahead: 3s, as: far}}",
                "{label: {feature: x, lookahead: 1s}}",
                "{drop: [far, label]}",
                "{split: {validation: '1970-01-01T00:00:10Z', test: '1970-01-01T00:00:20Z'}}");

        project.gives("id,split\n1,train\n3,validation\n4,validation\n6,test\n7,\n");
    }

    @Test
    void aLabelAfterASplitIsRefused() {
        project.file("events.csv", "k,t,x\na,0,1\n").file("asks.csv", "id,k,t\n1,a,6\n");
        asking(
                EVENTS,
                "x: {from: events, value: x}",
                "{split: {test: 2024-01-01}}",
                "{label: {feature: x, lookahead: 1s}}");

        assertThat(project.mistake()).contains("Put 'split' after every label");
    }
}
