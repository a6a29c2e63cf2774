package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Feature;
import dev.millrace.Features;
import dev.millrace.Millrace;
import dev.millrace.Table;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Categories, features over lists, and features under other keys. Expected values are by hand, or from a plain join. */
public class FeatureListsTest extends ProjectTest {
    @BeforeEach
    void writeEvents() {
        project.file("events.csv", """
                k,t,x,kind,size,web,note
                a,1,5,food,1,true,10
                a,7,100,,2,true,none
                a,8,7,Joe's Fuel,2,false,20
                a,9,2,food,2,false,30
                a,9,,food,1,true,
                b,9,1,food,1,true,40
                b,11,50,other,1,true,none
                b,30,0,other,1,true,none
                """).file("asks.csv", "k,payee,t\na,b,10\n");
    }

    private Project asking(String steps, String features) {
        return project.pipeline(
                """
                tables:
                  events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}
                  result:
                    read: {path: asks.csv, types: {t: epoch_s}}
                    time: t
                    write: out/result.csv
                    steps:
                """ + (steps + "\n- drop: [k, payee, t]").indent(6) + "features:\n" + features.indent(2));
    }

    @Test
    void eachIsAFurtherWhere() {
        asking("- features: [spent, n, noted, latest, few_food]", """
                spent: {from: events, value: sum(x), each: {kind: [food, "Joe's Fuel"]}, window: [5s, 1m]}
                n: {from: events, value: count(*), each: {size: [1, 2], web: [true, false]}}
                noted: {from: events, value: max(note::int), each: {kind: [food, tea]}, where: note::int < 30}
                latest: {from: events, value: x, each: {size: [1, 2]}}
                few: {from: events, value: median(x), each: {kind: [food, tea]}, window: [5s, 1m]}
                """).gives("""
                spent_food_5s,spent_food_1m,spent_Joe's Fuel_5s,spent_Joe's Fuel_1m,n_1_true,n_1_false,n_2_true,n_2_false,\
                noted_food,noted_tea,latest_1,latest_2,few_food_5s,few_food_1m
                2,7,7,7,2,0,1,2,10,,,2,2.0,3.5""");
    }

    @Test
    void aColumnWithNoValuesHasNoCategory() {
        project.file("events.csv", "k,t,x,kind\na,1,5,\n");
        asking("- features: [n]", "n: {from: events, value: count(*), each: {kind: [food, 1]}}")
                .gives("n_food,n_1\n0,0");
    }

    @Test
    void categoriesOfManyEventsMatchAPlainJoin() {
        String time = "make_timestamp(1700000000000000 + i * %d) AS t";
        project.parquet(
                "e.parquet",
                "SELECT i % 3 AS k, hash(i) % 5 AS c, nullif(i % 7, 0) AS x, " + time.formatted(1_000_000)
                        + " FROM range(6000) r(i)");
        // Few rows are answered from tiles, and many from the events themselves.
        for (int rows : new int[] {6, 1500}) {
            project.parquet(
                            "q.parquet",
                            "SELECT i % 3 AS k, " + time.formatted(6_000_000_000L / rows) + " FROM range(" + rows
                                    + ") r(i)")
                    .pipeline("""
                    tables:
                      events: {read: e.parquet, time: t, key: k}
                      result: {read: q.parquet, time: t, steps: [features: [s]], write: out/result.parquet}
                    features:
                      s: {from: events, value: sum(x) + 1000000 * count(*), each: {c: [3, 0, 1]}, window: 30m}
                    """);
            String naive = "(SELECT coalesce(sum(x), 0) + 1000000 * count(*) FROM '" + project.path("e.parquet")
                    + "' e WHERE e.k = r.k AND e.t < r.t AND e.t >= r.t - INTERVAL 30 MINUTE AND c = ";
            for (long blockRows : new long[] {Project.DEFAULT, 700}) {
                project.run(blockRows);
                assertThat(project.text("SELECT count(*)::VARCHAR FROM '" + project.path("out/result.parquet")
                                + "' r WHERE s_3 = " + naive + "3) AND s_0 = " + naive + "0) AND s_1 = " + naive
                                + "1)"))
                        .containsExactly(Integer.toString(rows));
            }
        }
    }

    @Test
    void categoriesThatShareTheirSumsMatchAPlainJoin() {
        project.parquet("e.parquet", """
                SELECT i % 3 AS k, nullif(hash(i) % 5, 4) AS c, i % 4 = 0 AS web, nullif(i % 7, 0) / 4 AS x,
                  TIMESTAMP '2024-01-01' + to_seconds(i) AS t FROM range(3000) r(i)""").parquet("q.parquet", """
                SELECT i % 3 AS k, TIMESTAMP '2024-01-01' + to_seconds(5 * i) AS t FROM range(600) r(i)""").pipeline("""
                tables:
                  events: {read: e.parquet, time: t, key: k}
                  result: {read: q.parquet, time: t, steps: [features: [s, m, n]], write: out/result.parquet}
                features:
                  s: {from: events, value: sum(x), each: {c: [3, 0, 1]}, window: [20s, 10m]}
                  m: {from: events, value: avg(x), each: {c: [3, 0], web: [true, false]}, where: x > 0.25}
                  n: {from: events, value: count(*), each: {c: [0, 1, 2]}, window: 20s}
                """);
        String naive = "%s IS NOT DISTINCT FROM (SELECT %s FROM '" + project.path("e.parquet")
                + "' e WHERE e.k = r.k AND e.t < r.t AND %s)";
        String inSeconds = " AND e.t >= r.t - INTERVAL 20 SECOND";
        String all = String.join(
                " AND ",
                naive.formatted("s_3_20s", "coalesce(sum(x), 0)", "c = 3" + inSeconds),
                naive.formatted("s_1_10m", "coalesce(sum(x), 0)", "c = 1 AND e.t >= r.t - INTERVAL 10 MINUTE"),
                naive.formatted("m_0_true", "avg(x)", "c = 0 AND web AND x > 0.25"),
                naive.formatted("m_3_false", "avg(x)", "c = 3 AND NOT web AND x > 0.25"),
                naive.formatted("n_2", "count(*)", "c = 2" + inSeconds));
        for (long blockRows : new long[] {Project.DEFAULT, 100}) {
            project.run(blockRows);
            assertThat(project.text("SELECT count(*)::VARCHAR FROM 'out/result.parquet' r WHERE " + all))
                    .containsExactly("600");
        }
    }

    @Test
    void everyKindOfAggregateKeepsItsCategory() {
        project.parquet("e.parquet", """
                SELECT i % 2 AS k, hash(i) % 3 AS c, nullif(hash(i, 1) % 7, 0)::INT AS x, i % 5 AS y,
                  TIMESTAMP '2024-01-01' + to_minutes(i // 3) AS t, t + to_minutes(i % 4) AS known FROM range(90) r(i)""");
        List<String> forms = List.of(
                "value: \"corr(x, y) + decayed_sum(x, '5m') + since_last() + arg_max(x, y)\", window: 20m",
                "value: \"concat(mode(x), last_k(x, 2)::text, count(distinct x), min(x::text))\", window: 20m",
                "value: x, lag: 2m",
                "value: sum(x), window: 3 events",
                "value: sum(x - previous(x)), window: 20m");
        StringBuilder features = new StringBuilder();
        List<String> same = new ArrayList<>();
        for (int i = 0; i < forms.size(); i++) {
            features.append("  e%d: {from: events, each: {c: [0, 2]}, %s}\n".formatted(i, forms.get(i)));
            features.append("  w%d: {from: events, where: c = 2, %s}\n".formatted(i, forms.get(i)));
            same.add("bool_and(e%1$d_2 IS NOT DISTINCT FROM w%1$d) AND bool_or(e%1$d_0 <> w%1$d)".formatted(i));
        }
        project.pipeline("""
                tables:
                  events: {read: e.parquet, time: t, key: k, known_at: known}
                  result: {read: e.parquet, time: t, steps: [features: {use: all}], write: out/result.parquet}
                features:
                """ + features).run();
        assertThat(project.text("SELECT unnest([" + String.join(", ", same) + "]) FROM 'out/result.parquet'"))
                .containsOnly("true");
    }

    @Test
    void featuresOverListsAreLists() {
        asking("- features: [rest, doubled_2, peak, scaled]", """
                doubled: {value: 2 * rest}
                rest: {value: total - spent + n}
                spent: {from: events, value: sum(x), each: {size: [1, 2]}, window: [5s, 1m]}
                total: {from: events, value: sum(x), window: [1m, 5s]}
                n: {from: events, value: count(*)}
                peak: {from: spent_1, value: min(spent_1), where: spent_1 >= 0}
                scaled: {value: "list_transform([1], lambda total: total + 1)[1] * total"}
                """).gives("""
                rest_1_1m,rest_1_5s,rest_2_1m,rest_2_5s,doubled_2_1m,doubled_2_5s,peak_5s,peak_1m,scaled_1m,scaled_5s
                114,114,10,5,20,10,0,5,228,218""");
    }

    @Test
    void oneFeatureUnderTwoKeysWithLabels() {
        asking("""
                - features: [mean]
                - features: {use: all, by: {payee: k}, prefix: p_}
                - label: {feature: 0, lookahead: 5s, as: first}
                - label: {feature: p_mean, lookahead: 5s, as: named}
                - label: {feature: total, lookahead: 5s, as: own}
                - label: {barrier: p_total, up: p_total + 50, down: -1, lookahead: 5s, as: hit}""", """
                total: {from: events, value: sum(x)}
                n: {from: events, value: count(x)}
                mean: {value: total / n}
                before: {value: total, lag: 2s}
                peak: {from: mean, value: max(mean)}
                everyone: {from: events, value: sum(x), by: []}
                by_kind: {from: events, value: sum(x), by: [kind]}
                """).gives("""
                mean,p_total,p_n,p_mean,p_before,p_peak,p_everyone,first,named,own,hit
                28.5,1,1,1.0,0,1.0,115,51,25.5,114,1""");
    }

    @Test
    void allLeavesOutTheFeaturesThatDependOnTheTable() {
        project.pipeline("""
                tables:
                  result: {from: asks, steps: [features: [busiest, seen], select: [n, busiest, seen]], write: out/result.csv}
                  events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}
                  asks: {read: {path: asks.csv, types: {t: epoch_s}}, time: t, key: k, steps: [features: [n]]}
                  scored: {from: events, steps: [features: {use: all, prefix: f_}]}
                  kept: {from: scored, steps: [filter: f_n > 0]}
                features:
                  busiest: {from: scored, value: max(f_n)}
                  seen: {from: kept, value: count(*)}
                  both: {value: seen + n}
                  n: {from: events, value: count(*)}
                """).gives("n,busiest,seen\n5,3,4");
    }

    @Test
    void categoriesListsAndOtherKeysPassAnAudit() {
        project.pipeline("""
                tables:
                  events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}
                  result:
                    from: events
                    steps:
                      - mutate: {payee: "if(k = 'a', 'b', 'a')"}
                      - features: [share]
                      - features: {use: all, by: {payee: k}, prefix: p_}
                      - mutate: {next: lead(p_total_1m) over (order by t)}
                features:
                  spent: {from: events, value: sum(x), each: {size: [1, 2]}, window: [5s, 1m]}
                  total: {from: events, value: sum(x), window: [5s, 1m]}
                  share: {value: spent / total}
                """);
        try (PipelineRunner runner = project.open(Project.DEFAULT)) {
            assertThat(runner.audit("result", 3).sound())
                    .contains("share_1_5s", "p_spent_2_1m", "p_share_1_1m")
                    .doesNotContain("next");
        }
    }

    @Test
    void timestampsInAListAreWrittenAsOtherTimestampsAre() {
        project.pipeline("""
                timezone: Europe/Paris
                tables:
                  events: {read: {path: events.csv, types: {t: epoch_s}}, time: t, key: k}
                  asks: {read: {path: asks.csv, types: {t: epoch_s}}, time: t}
                  result: {from: asks, steps: [features: [times], select: [times]], write: out/result.csv}
                  nested: {from: result, steps: [mutate: {times: "[times, null]"}], write: out/result.jsonl}
                features:
                  times: {from: events, value: "last_k(t, 1)"}
                """).run();
        assertThat(project.lines("out/result.csv")).containsExactly("times", "['1970-01-01T01:00:09+01:00']");
        assertThat(project.lines("out/result.jsonl"))
                .containsExactly("{\"times\":[[\"1970-01-01T01:00:09+01:00\"],null]}");
    }

    @Test
    void mistakesSayWhatToChange() {
        assertThat(asking("- features: {use: [total], by: {k: payee}}", """
                total: {from: events, value: sum(x), window: [5s, 1m]}
                n: {from: events, value: count(x), window: [5s, 1h]}
                mean: {value: total / n}
                cased: {from: events, value: sum(x), each: {kind: [food, Food]}}
                half: {from: events, value: sum(x), each: {size: [1.5]}}
                twice: {from: events, value: sum(x), each: {size: [1, 01]}}
                typo: {from: events, value: sum(x), each: {knid: [food]}}
                none: {from: events, value: sum(x), each: {kind: []}}
                both: {from: total, value: max(total), window: [1h, 1d]}
                loop: {value: total + loop}
                """).mistake())
                .contains(
                        "none of these features goes by 'payee'",
                        "'total' has the windows [5s, 1m], but 'n' has the windows [5s, 1h]",
                        "the name 'cased_Food' is taken",
                        "no event can have the value '1.5'",
                        "'01' and '1' are the same size",
                        "unknown column 'knid'",
                        "list the values of 'kind'",
                        "'total' is a list of features. Name one of them: total_5s, total_1m",
                        "form a cycle");
    }

    @Test
    void theJavaApiHasTheSame() {
        project.file("pay.csv", "k,payee,t,x,size\na,b,2024-01-01 00:00,3,1\nb,a,2024-01-01 01:00,4,2\n");
        try (Millrace millrace = project.millrace().open()) {
            Table pay =
                    millrace.read(project.path("pay.csv").toString()).time("t").key("k");
            Feature spent = pay.feature("spent", "sum(x)").each("size", 1, 2);
            pay.features(spent.ofEach(1))
                    .features(Features.all().matching("payee", "k").prefix("p_"))
                    .features(Features.of(spent.ofEach(2)).prefix("own_"))
                    .filter("k = 'b'")
                    .select("spent_1", "p_spent_1", "p_spent_2", "own_spent_2")
                    .write(project.path("out.csv").toString());
        }
        assertThat(project.lines("out.csv")).isEqualTo(List.of("spent_1,p_spent_1,p_spent_2,own_spent_2", "0,3,0,0"));
    }

    @Test
    void listsOfTheSameCategoriesKeepTheirOwnConditionsAndValues() {
        project.file("coded.csv", "t,code,x\n1,1,2\n2,1,5\n3,2,7\n4,2,1\n5,3,0\n")
                .pipeline("""
                        tables:
                          coded: {read: {path: coded.csv, types: {t: epoch_s}}, time: t}
                          result:
                            from: coded
                            steps: [filter: code = 3, features: {use: all}, drop: [t, code, x]]
                            write: out/result.csv
                        features:
                          large: {from: coded, value: sum(x), where: x > 2, each: {code: [1, 2]}}
                          small: {from: coded, value: sum(x), where: x <= 2, each: {code: [1, 2]}}
                          range: {from: coded, value: max(x) - min(x), where: x > 0, each: {code: [1, 2]}}
                        """)
                .gives("large_1,large_2,small_1,small_2,range_1,range_2\n5,7,2,1,3,6\n");
    }
}
