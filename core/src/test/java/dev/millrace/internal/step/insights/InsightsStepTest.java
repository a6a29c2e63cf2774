package dev.millrace.internal.step.insights;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.step.features.AggregatorTest;
import dev.millrace.internal.step.features.TypedAggregatorTest;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class InsightsStepTest extends ProjectTest {
    private static final String SPEND = "spend: {value: sum(amount)}";

    /** Eight shops in one town. */
    @BeforeEach
    void writeShops() {
        shops(8);
    }

    private void shops(int count) {
        project.file("shops.csv", "shop,town,size\n" + rows(count, shop -> shop + ",\"{value} & Sons\",1234.5"));
    }

    private static String rows(int shops, IntFunction<String> lines) {
        return IntStream.range(0, shops).mapToObj(lines).collect(joining("\n", "", "\n"));
    }

    private void ask(String options, String questions, String... steps) {
        project.pipeline("""
                %s
                tables:
                  shops: {read: shops.csv}
                  result:
                    read: {path: payments.csv, types: {amount: "decimal(18,2)"}}
                    %s
                    write: out/result.csv
                    steps:
                      - insights: {subject: shop, profiles: shops, peers: [{name: town, by: town, say: "shops in {town}"}], %s ask: {%s}}
                """.formatted(
                                questions.contains("drawdown")
                                        ? "code: Drawdown.java\naggregates: {drawdown: {class: Drawdown}}"
                                        : questions.contains("spell")
                                                ? "code: Spell.java\naggregates: {spell: {class: Spell}}"
                                                : "",
                                options.contains("as_of") ? "time: t" : "",
                                options,
                                questions)
                + Stream.of(steps).map(step -> "      - " + step + "\n").collect(joining()));
    }

    /** The amounts of shop 0 are 10, 30 and 20 in time order, on the three days before {@code as_of}. */
    @Test
    void statisticsGiveTheirValues() {
        project.file(
                "payments.csv",
                "shop,t,who,items,amount\n" + rows(8, shop -> """
                %1$d,2024-01-03,cy,2,%2$d
                %1$d,2024-01-01,bob,1,10
                %1$d,2024-01-02,cy,3,%3$d""".formatted(shop, 20 + shop, 30 + shop * shop)));
        ask(
                "as_of: 2024-01-04,",
                """
                slope: {value: "regr_slope(amount, items)"}, linked: {value: "corr(amount, items)"}, \
                top: {value: "arg_max(amount, who)"}, fading: {value: "decayed_sum(amount, '1d')", zeros: true}, \
                idle: {value: since_last() / 3600}, earlier: {value: since_last() / 60, lag: 1d}, large: {value: count_if(amount > 15)}""",
                "filter: shop = 0",
                "arrange: insight",
                "mutate: {value: 'round(value, 6)'}",
                "select: [insight, value]");

        project.givesInOrder(
                "insight,value\nearlier,1440.0\nfading,18.75\nidle,24.0\nlarge,2.0\nlinked,1.0\nslope,10.0\ntop,30.0\n");
    }

    /** Shop 5 alone paid once more than the others, so the last question would show one of its payments. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | min(amount); max(amount); sum(amount) / 12
            2 | sum(amount); last_k(amount, 2)[1]; last_k(amount, 2)[2]
            3 | stddev(amount); avg(amount); min(amount); max(amount); median(amount)
            4 | sum(amount); last_k(amount, 4)[1]; last_k(amount, 4)[2]; last_k(amount, 4)[3]; last_k(amount, 4)[4]
            """)
    void aValueThatOthersAddUpToForMostShopsIsWithheld(int payments, String values) {
        Random random = new Random(1);
        project.file(
                "payments.csv",
                "shop,t,amount\n"
                        + rows(
                                8,
                                shop -> rows(
                                                shop == 5 ? payments + 1 : payments,
                                                day -> shop + ",2024-01-0" + (day + 1) + ","
                                                        + random.nextInt(500, 2000))
                                        .strip()));
        List<String> asked = List.of(values.split("; "));
        ask(
                "as_of: 2024-02-01,",
                IntStream.range(0, asked.size())
                        .mapToObj(i -> "q" + i + ": {value: '" + asked.get(i) + "'}")
                        .collect(joining(", ")),
                "filter: shop = 0",
                "arrange: insight",
                "select: [insight]");

        project.givesInOrder("insight\n" + rows(asked.size() - 1, i -> "q" + i));
    }

    @Test
    void theConditionOfCountIfMayNotHideFromThePrivacyRules() {
        project.file("payments.csv", "shop,amount\n0,1\n");
        ask("", "visits: {value: count(*)}, large: {value: count_if(amount > 15)}");

        assertThat(project.mistake()).contains("'large' has a condition inside its value", "where: (amount > 15)");
    }

    @Test
    void theRemedyForIfElseIsItsOwnCondition() {
        project.file("payments.csv", "shop,amount\n0,1\n").pipeline("""
                tables:
                  shops: {read: shops.csv}
                  result:
                    read: payments.csv
                    write: out/result.csv
                    steps:
                      - mutate: {part: "if_else(amount > 15, amount, 0)"}
                      - insights:
                          subject: shop
                          profiles: shops
                          peers: [{name: town, by: town}]
                          ask: {spent: {value: sum(amount)}, large: {value: sum(part)}}
                """);

        assertThat(project.mistake()).contains("'large' has a condition inside its value", "where: (amount > 15)");
    }

    private Project askingAfter(String step, String part, String whole) {
        return project.file("payments.csv", "shop,t,kind,amount\n0,2024-01-01,food,1\n")
                .pipeline("""
                tables:
                  shops: {read: shops.csv}
                  payments: {read: payments.csv, time: t, key: shop}
                  result:
                    from: payments
                    write: out/result.csv
                    steps: [%s,
                      insights: {
                          subject: shop,
                          profiles: shops,
                          peers: [{name: town, by: town}],
                          ask: {part: {value: sum(%s)}, whole: {value: sum(%s)}}}]
                features:
                  total: {from: payments, value: sum(amount)}
                  spent: {from: payments, value: sum(amount), each: {kind: [food, fuel]}}
                  filtered: {from: payments, value: "sum(amount) filter (where kind = 'food')"}
                  earlier: {from: payments, value: sum(amount), lag: 7d}
                  large: {from: payments, value: sum(amount), where: amount > 5, each: {kind: [food, fuel]}}
                  visits: {from: payments, value: count(*), each: {shop: [0, 1]}}
                  fills: {from: payments, value: count(*), where: kind = 'fuel'}
                  recent: {from: payments, value: sum(amount), window: [7d, 30d, 5 events]}
                  largest: {from: payments, value: max(amount), window: 7d}
                  big: {value: case when total > 100 then total else 0 end}
                  busy: {from: payments, value: case when count(*) > 3 then sum(amount) end}
                  peaks: {from: total, value: max(case when total > 200 then total end)}
                  spread: {from: payments, value: "stddev(amount) + avg(amount) + median(amount) + corr(amount, amount) + sum(amount) / count(*)"}
                  latest: {from: payments, value: amount}
                  highest: {from: total, value: max(total)}
                  halved: {value: total / 2}
                  delayed: {value: total, lag: 1d}
                  so_far: {from: payments, value: sum(amount), inclusive: true}
                  meals: {from: payments, value: count(*), where: kind = 'food'}
                """.formatted(step, part, whole));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pivot_wider: {names_from: kind, values_from: amount, names: [food, fuel]} | food + fuel | fuel | where: kind = 'food'
            bars: {every: 1, summarise: {a: sum(amount) filter (kind = 'food'), b: sum(amount)}} | a | b | = 'food'
            features: {use: all} | spent_food | total | 'food'
            features: {use: all} | total - spent_food | spent_fuel | 'food'
            features: {use: all} | large_food | spent_food | 'food'
            features: {use: all}, mutate: {rest: count(*) - meals} | rest | fills | 'food'
            features: {use: all} | visits_1 | meals | shop
            features: {use: all} | filtered | total | = 'food'
            features: {use: all} | earlier | total | a feature with 'lag: 7d'
            features: {use: all} | recent_7d | recent_30d | a feature with 'window: 7d'
            features: {use: all} | recent_5 | total | a feature with 'window: 5 events'
            features: {use: all} | big | total | > 100
            features: {use: all} | busy | total | a feature with 'value: case when count(*) > 3
            features: {use: all} | peaks | total | > 200
            features: {use: all} | so_far | total | a feature with 'inclusive: true'
            features: {use: all} | delayed | total | a feature with 'lag: 1d'
            """)
    void norMayTheChoiceOfRowsInAPivotABarOrAFeature(String step, String part, String whole, String remedy) {
        assertThat(askingAfter(step, part, whole).mistake()).contains("'whole' reads the same data without it", remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pivot_wider: {names_from: kind, values_from: amount, names: [food, fuel]} | food | fuel
            features: {use: all} | spent_food | spent_fuel
            features: {use: all} | large_food | spent_fuel
            features: {use: all} | visits_0 | visits_1
            features: {use: all} | meals | fills
            count: [shop, kind], pivot_wider: {names_from: kind, values_from: n, names: [food, fuel]} | food | fuel
            """)
    void differentCategoriesShareNoData(String step, String one, String other) {
        assertThat(askingAfter(step, one, other).plan()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource({"recent_7d,largest", "halved,total", "spread,total", "latest,highest", "meals,recent_7d"})
    void featuresOfTheSameEventsOrOfOtherColumnsMayBeAskedTogether(String one, String other) {
        assertThat(askingAfter("features: {use: all}", one, other).plan()).isNotEmpty();
    }

    @Test
    void aFeaturesConditionDoesNotConcernAQuestionOfAnotherColumn() {
        askingAfter("features: [meals, total]", "meals", "total").run();
    }

    @Test
    void theConditionOfAnOuterJoinMayNotHideFromThePrivacyRules() {
        project.file("payments.csv", "shop,amount\n0,1\n").file("rates.csv", "low,rate\n15,1\n");
        String pipeline = """
                tables:
                  shops: {read: shops.csv}
                  rates: {read: rates.csv}
                  result:
                    read: payments.csv
                    write: out/result.csv
                    steps:
                      - join: {with: rates, on: amount > low, how: %s}
                      - insights:
                          subject: shop
                          profiles: shops
                          peers: [{name: town, by: town}]
                          ask: {spent: {value: sum(amount)}, large: {value: sum(amount * rate)}}
                """;

        assertThat(project.pipeline(pipeline.formatted("left")).mistake())
                .contains("'large' has a condition inside its value", "where: amount > low");
        project.pipeline(pipeline.formatted("inner")).run();
    }

    @Test
    void dplyrsCountIsACountOfRowsToThePrivacyRules() {
        project.file("payments.csv", "shop,amount\n0,1\n");
        ask("", "visits: {value: n(), zeros: true}, large: {value: count_if(amount > 15)}");

        assertThat(project.mistake()).contains("'visits' reads the same data").doesNotContain("zeros");
    }

    @Test
    void aValueMayNotFilterAList() {
        project.file("payments.csv", "shop,amount\n0,1\n");
        for (String filtered :
                List.of("list_filter(last_k(amount, 5), lambda a: a < 9)", "[a for a in top_k(amount, 5) if a < 9]")) {
            ask("", "small: {value: 'list_sum(" + filtered + ")'}");

            assertThat(project.mistake()).contains("takes no case, if or filter");
        }
    }

    @Test
    void everyKindOfAggregateGivesItsValue() {
        project.file("Drawdown.java", AggregatorTest.DRAWDOWN)
                .file("payments.csv", "shop,t,who,code,amount\n" + rows(8, shop -> """
                %1$d,2024-01-03,ann,7,%2$d
                %1$d,2024-01-01,bob,x,30
                %1$d,2024-01-02,ann,5,8
                %1$d,2024-01-04,cy,1,1000""".formatted(shop, 10 + shop)));
        ask("as_of: 2024-01-04,", """
                visit: {value: sum(amount) / count(*)}, customers: {value: count(distinct who)}, middle: {value: median(amount)}, \
                recent: {value: 'list_avg(last_k(amount, 2))'}, usual: {value: mode(amount)}, runner_up: {value: 'top_k(amount, 5)[2]'}, \
                latest: {value: last(amount)}, fall: {value: drawdown(amount)}, most: {value: max(amount), last: 2d}, \
                codes: {value: sum(code::int), where: who = 'ann'}, idle: {value: (epoch(as_of()) - epoch(max(t))) / 3600}""", "filter: shop = 0", "arrange: insight", "select: [insight, value, peers]");

        project.givesInOrder(
                "insight,value,peers\ncodes,12.0,7\ncustomers,2.0,7\nfall,22.0,7\nidle,24.0,7\nlatest,10.0,7\nmiddle,10.0,7\nmost,10.0,7\nrecent,9.0,7\nrunner_up,10.0,7\nusual,8.0,7\nvisit,16.0,7\n");
    }

    @Test
    void sketchesAndTypedAggregatorsGiveTheirValues() {
        project.file("Spell.java", TypedAggregatorTest.SPELL)
                .file("payments.csv", "shop,t,who,amount\n" + rows(8, shop -> """
                %1$d,2024-01-03,ann,1
                %1$d,2024-01-01,bo,2
                %1$d,2024-01-02,,8
                %1$d,2024-01-02,ann,3""".formatted(shop)));
        ask("as_of: 2024-01-04,", """
                customers: {value: approx_count_distinct(who)}, middle: {value: "approx_quantile(amount, 0.5)"}, \
                letters: {value: "length(spell(who, amount::int))"}""", "filter: shop = 0", "arrange: insight", "select: [insight, value, peers]");

        project.givesInOrder("insight,value,peers\ncustomers,2.0,7\nletters,16.0,7\nmiddle,2.5,7\n");
    }

    /** The clocks went forward on the 26th, so that day began at 00:00Z and ended at 23:00Z. */
    @Test
    void asOfAndLastCutTimestampsAcrossAClockChange() {
        project.file("payments.csv", "shop,t,amount\n" + rows(8, shop -> """
                %1$d,1969-01-01T00:00:00Z,1
                %1$d,2023-03-25T23:00:00Z,10
                %1$d,2023-03-26T00:00:00Z,100
                %1$d,2023-03-26T23:00:00Z,1000""".formatted(shop)))
                .pipeline("""
                timezone: Europe/London
                tables:
                  shops: {read: shops.csv}
                  result:
                    read: payments.csv
                    time: t
                    write: out/result.csv
                    steps:
                      - insights:
                          subject: shop
                          profiles: shops
                          as_of: 2023-03-27
                          peers: [{name: all, by: []}]
                          ask:
                            ever: {value: sum(amount)}
                            day: {value: sum(amount), last: 1d}
                            hours: {value: sum(amount), last: 24h}
                      - count: [insight, value]
                """);

        project.gives("insight,value,n\never,111,8\nday,100,8\nhours,110,8\n");
    }

    @Test
    void decimalSumsAreExact() {
        project.file(
                "payments.csv",
                "shop,amount\n" + rows(8, shop -> shop + ",9007199254740993.01\n" + shop + ",0.1" + shop));
        ask("", SPEND, "filter: shop = 7", "select: [value]");

        project.gives("value\n9007199254740993.18\n");
    }

    @Test
    void wideTypesTakeEveryAggregate() {
        project.file("payments.csv", "shop,amount\n" + rows(8, shop -> shop + ",2.25\n" + shop + ",7"));
        ask("", """
                most: {value: "max(amount::decimal(38,2))"}, least: {value: "min(amount::decimal(38,2)) * 2"}, \
                whole: {value: max(amount::hugeint)}""", "count: [insight, value]");

        project.gives("insight,value,n\nmost,7.00,8\nleast,4.50,8\nwhole,7.00,8\n");
    }

    @Test
    void wideValuesThatDoNotFitNameTheirRow() {
        project.file("payments.csv", "shop,amount\n1,2\n");
        ask("", "most: {value: max(amount::hugeint * 10000000000000000000)}");

        assertThat(project.failure()).contains("max(amount::hugeint", "payments.csv, row 1");
    }

    @Test
    void ranksFollowWeightsAndSentencesKeepDataAsText() {
        project.file("payments.csv", "shop,amount\n" + rows(8, shop -> shop + "," + (shop == 0 ? 1500 : 1000)));
        ask("top: 2,", """
                tied: {value: sum(amount)}, dropped: {value: sum(amount)}, same: {value: count(*), weight: 9}, \
                heavy: {value: sum(amount), weight: 2, say: "{{{rank}}} {shop}: {value:£#,##0} is {gap:0%} over {peers} {peer_group} at {peer_value}, size {size:#,##0.00}"}""", "filter: shop = 0", "select: [rank, insight, gap, text]");

        project.gives(
                "rank,insight,gap,text\n1,heavy,0.5,\"{1} 0: £1,500 is 50% over 7 shops in {value} & Sons at 1000, size 1,234.50\"\n2,tied,0.5,\n");
    }

    @Test
    void valuesThatAreNotNumbersAndStrangersAreLeftOut() {
        shops(9);
        project.file(
                "payments.csv",
                "shop,amount,x\n99,1,1\n,1,1\n"
                        + rows(9, shop -> shop + ",1," + (shop == 0 ? "NaN" : shop == 1 ? "Infinity" : "2.5")));
        ask("", "spend: {value: sum(x)}", "count: [peers, peer_value]");

        project.gives("peers,peer_value,n\n6,2.5,7\n");
        assertThat(project.run().remarks().get(0).facts())
                .containsEntry("rows_without_profile", 2L)
                .containsEntry("values", 7L);
    }

    @Test
    void refundsThatCancelHideNoOne() {
        project.file(
                "payments.csv",
                "shop,amount,x\n"
                        + rows(
                                8,
                                shop -> shop + ",1,0.1\n" + shop + ",1,0.2\n" + shop + ",1,"
                                        + (shop < 2 ? "-0.3" : "1")));
        ask("", "spend: {value: sum(x)}", "select: [shop]");

        project.gives("shop\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"avg(amount)", "max(amount)", "sum(amount) / 100", "sum(amount) + 1", "count(distinct amount)"})
    void noFormOfValueLetsOneShopsBillBeSubtractedOut(String value) {
        project.file(
                "payments.csv",
                "shop,kind,amount\n3,gas,170\n"
                        + rows(8, shop -> shop + ",rent," + (100 + shop) + "\n" + shop + ",food," + (50 + shop)));
        ask(
                "",
                "all: {value: '%1$s'}, no_gas: {value: '%1$s', where: kind <> 'gas'}".formatted(value),
                "count: [insight]");
        project.run();

        assertThat(project.lines("out/result.csv")).containsExactly("insight,n", "no_gas,8");
    }

    @Test
    void aShopThatJoinsCannotBeReadOffTheDifference() throws IOException {
        project.file("payments.csv", "shop,amount\n" + rows(9, shop -> shop + "," + (100 + shop)));
        ask("", SPEND, "count");
        project.run();
        assertThat(project.lines("out/result.csv")).endsWith("8");
        assertThat(project.run().tasksRun()).isZero();
        Path release = project.path("releases/pipeline/result")
                .resolve(project.filesIn("releases/pipeline/result").get(0));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(release)))
                .isEqualTo("rw-------");

        shops(9);
        ask("", "renamed: {value: sum(amount)}", "count");
        project.plan();
        assertThat(project.filesIn("releases")).hasSize(1);
        assertThat(project.run().remarks().get(0).sentence())
                .contains(
                        "1 too like an earlier release", "keep a figure from an earlier release: 8", "millrace forget");
        assertThat(project.lines("out/result.csv")).endsWith("8");

        project.file("payments.csv", "shop,amount\n" + rows(9, shop -> shop + "," + (200 + shop)))
                .run();
        assertThat(project.lines("out/result.csv")).endsWith("9");
        assertThat(project.filesIn("releases")).hasSize(3);

        Files.write(release, new byte[] {1});
        assertThat(project.fault(MillraceException.Kind.FAILURE)).contains("is damaged", "millrace forget");
    }

    @Test
    void aPlanNamesTheFasterWays() {
        project.file("payments.csv", "shop,kind,amount\n" + rows(8, shop -> shop + ",a," + (100 + shop)));
        IntFunction<String> ofKind = i -> "q" + i + ": {value: VALUE, where: kind = '" + (char) ('a' + i) + "'}";
        String two = ofKind.apply(0) + ", " + ofKind.apply(1);

        assertThat(plannedStages((two + ", " + ofKind.apply(2)).replace("VALUE", "sum(amount)")))
                .contains("integer-key text-lookup scan", "plain-total values");
        assertThat(plannedStages(two.replace("VALUE", "avg(amount)"))).contains("integer-key scan", "values");
        assertThat(plannedStages("middle: {value: median(amount)}")).contains("scan");
    }

    private List<String> plannedStages(String questions) {
        ask("", questions);
        project.run();
        return project.plan().stream()
                .map(stage -> stage.name().replace("result, step 1 (insights): ", ""))
                .toList();
    }

    /** A day changes every shop's value, but in a way that anyone can work out, so the peers' figures would give away one new payment. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "decayed_sum(amount, '7d')",
                "round(decayed_sum(amount, '7d'), 2)",
                "sqrt(since_last())",
                "date_diff('hour', max(t), as_of())"
            })
    void timePassingDoesNotHideOneShopsChange(String value) {
        String payments = "shop,t,amount\n" + rows(8, shop -> shop + ",2024-01-01 0" + shop + ":00:00," + (100 + shop));
        String oneMore = "3,2024-01-03 12:00:00,25\n";
        String eachMore = rows(8, shop -> shop + ",2024-01-04 12:0" + shop + ":00," + (70 + shop));

        assertThat(carriedOver(value, "2024-01-02", payments)).containsExactly("false|8");
        assertThat(carriedOver(value, "2024-01-03", payments)).containsExactly("false|8");
        assertThat(carriedOver(value, "2024-01-04", payments + oneMore)).containsExactly("true|8");
        assertThat(carriedOver(value, "2024-01-05", payments + oneMore + eachMore))
                .containsExactly("false|8");
    }

    /** At the first release's time, the age of the new payment has no root, or is cut to the 0 that the shop had then. */
    @ParameterizedTest
    @ValueSource(strings = {"sqrt(since_last())", "trunc(since_last() / 86400)"})
    void aRowThatTheEarlierTimeHidesIsStillAChange(String value) {
        String payments = "shop,t,amount\n"
                + rows(8, shop -> shop + (shop == 3 ? ",2024-01-01 06:00:00,100" : ",2023-12-30 00:00:00,100"));

        assertThat(carriedOver(value, "2024-01-02", payments)).containsExactly("false|8");
        assertThat(carriedOver(value, "2024-01-04", payments + "3,2024-01-02 06:00:00,25\n"))
                .containsExactly("true|8");
    }

    @Test
    void aBoundOnAValueThatMovesWithTheClockIsRefused() {
        project.file("payments.csv", "shop,t,amount\n0,2024-01-01 00:00:00,1\n");
        ask("as_of: 2024-01-02,", "idle: {value: \"least(since_last(), 30)\"}");
        assertThat(project.mistake()).contains("takes no greatest, least or abs");
    }

    private List<String> carriedOver(String value, String asOf, String payments) {
        project.file("payments.csv", payments);
        ask("as_of: " + asOf + ",", "recent: {value: \"" + value + "\"}", "count: [carried_over]");
        project.run();
        return project.text("FROM 'out/result.csv'");
    }

    /** The file was recorded by the first version of the format, for the first eight of these shops. */
    @Test
    void aStoredReleaseKeepsOpening() throws IOException {
        String name = "000001-0-1396a1a39d3f77703c32e0a34d9a993c.release";
        try (InputStream stored = InsightsStepTest.class.getResourceAsStream("version-1.release")) {
            project.file("releases/pipeline/result/" + name, stored.readAllBytes());
        }
        project.file("payments.csv", "shop,amount\n" + rows(9, shop -> shop + "," + (100 + shop)));
        ask("", SPEND, "count");
        project.gives("n\n8\n");

        shops(9);
        project.filesIn("releases").stream()
                .filter(file -> !file.endsWith(name))
                .forEach(file -> project.path("releases/" + file).toFile().delete());
        ask("", SPEND, "count: [carried_over, peers]");
        // The newcomer is told nothing, and the others are told only what they knew.
        project.gives("carried_over,peers,n\ntrue,7,8\n");
    }

    @Test
    void aSubjectListedTwiceIsAnError() {
        project.file("payments.csv", "shop,amount\n1,1\n").file("shops.csv", "shop,town\n1,a\n2,a\n1,b\n");
        ask("", SPEND);

        assertThat(project.failure()).contains("'shops' has 2 rows for the subject '1'");
    }

    @Test
    void noSubjectsAndNoRowsGiveNoInsights() {
        project.file("payments.csv", "shop,amount\n");
        ask("", SPEND + ", middle: {value: median(amount)}", "count");
        project.gives("n\n0\n");

        project.file("payments.csv", "shop,amount\n1,1\n")
                .file("shops.csv", "shop,town\n")
                .gives("n\n0\n");
    }

    @Test
    void mistakesAreFoundBeforeAnythingRuns() {
        project.file("payments.csv", "shop,amount\n1,1\n");
        ask("privacy: {min_owners: 3, min_rest: 5%},", """
                a: {value: 'sum(if(amount > 1, 1, 0))', say: "{valeu}"}, b: {value: amount, say: "{town:0.0}"}, \
                c: {value: count(*), last: 1y, say: "{value"}, d: {value: count(*), say: "{value:0.0.0}"}""");

        assertThat(project.mistake())
                .contains(
                        "from 4 to a million",
                        "from 10% up",
                        "Put conditions in 'where'",
                        "Did you mean 'value'?",
                        "needs an aggregate",
                        "'town' is not a number",
                        "counts back from 'as_of'",
                        "a brace is not paired",
                        "is not a pattern");
    }
}
