package dev.millrace.internal.step.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.result.RunSummary;
import dev.millrace.result.StepNote;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public class ModelsTest extends ProjectTest {
    /** The group a is y = 1 + 2x, the null group y = 10 - x, and b has no complete row. */
    private static final String LINES = """
            g,x,y
            a,0,1
            ,0,10
            a,1,3
            b,1,
            ,2,8
            a,2,5
            a,NaN,7
            """;

    private static final String PREDICTING = """
            tables:
              models:
                read: data.csv
                steps: [group_by: g, fit: {model: lm, formula: %s}%s]
              result:
                read: new.csv
                steps: [%spredict: {with: models}, mutate: {fit: "round(fit, 6)"}, drop: se]
                write: out/result.csv
            """;

    private static List<String> remarks(RunSummary summary) {
        return summary.remarks().stream().map(StepNote::sentence).toList();
    }

    @Test
    void aGroupThatFailsIsNamedAndCountedAndTheOthersGoOn() {
        project.file("data.csv", LINES)
                .steps(
                        "group_by: g",
                        "fit: {model: lm, formula: y ~ x}",
                        "mutate: {r2: 'round(r2, 9)', has: model is not null}",
                        "select: [g, n, r2, has, error]")
                .gives("""
                        g,n,r2,has,error
                        a,3,1.0,true,
                        ,2,1.0,true,
                        b,0,,false,no row has a value in every column of the formula
                        """);
        assertThat(remarks(project.run())).containsExactly("fitted 2 of 3 models; 1 failed, and 'error' says why");
    }

    @Test
    void withNoResidualFreedomThereAreEstimatesButNoErrors() {
        project.file("data.csv", LINES)
                .steps(
                        "filter: g is distinct from 'a'",
                        "group_by: g",
                        "fit: {model: lm, formula: y ~ x}",
                        "coefficients",
                        "mutate: {estimate: 'round(estimate, 9)'}")
                .gives("""
                        g,term,estimate,std_error,statistic,p_value,conf_low,conf_high
                        ,(Intercept),10.0,,,,,
                        ,x,-1.0,,,,,
                        """);
    }

    @Test
    void theMeanAloneExplainsExactlyNothing() {
        project.file("data.csv", "y\n5\n3\n")
                .steps("fit: {model: lm, formula: y ~ 1}", "select: [r2, adj_r2, deviance]")
                .gives("r2,adj_r2,deviance\n0.0,0.0,2.0\n");
    }

    @Test
    void aGamMayNameItsDefaultFamily() {
        project.file("data.csv", "x,y\n0,0\n1,2\n2,1\n3,3\n")
                .steps(
                        "fit: {model: gam, family: gaussian, formula: y ~ x}",
                        "mutate: {r2: 'round(r2, 9)', variance: 'round(sigma * sigma, 9)'}",
                        "select: [r2, variance]")
                .gives("r2,variance\n0.64,0.9\n");
    }

    @Test
    void zerosOfBothSignsAreTheGroupZero() {
        project.file("data.csv", "x,y\n-0.2,1\n0.3,2\n-0.1,6\n")
                .steps(
                        "mutate: {bin: round(x)}",
                        "group_by: bin",
                        "fit: {model: lm, formula: y ~ 1}",
                        "select: [bin, n]")
                .gives("bin,n\n0.0,3\n");
    }

    @Test
    void noRowsGiveOneFailureWithoutGroupsAndNothingWithThem() {
        project.file("data.csv", LINES)
                .steps("filter: y > 99", "fit: {model: gam, formula: y ~ s(x)}", "select: [n, error]")
                .gives("n,error\n0,no row has a value in every column of the formula\n");
        project.steps("filter: y > 99", "group_by: g", "fit: {model: lm, formula: y ~ x}", "coefficients")
                .gives("g,term,estimate,std_error,statistic,p_value,conf_low,conf_high\n");
    }

    private String errorOf(String fit, String rows) {
        project.parquet("data.parquet", rows).pipeline("""
                tables:
                  result: {read: data.parquet, steps: [fit: %s], write: out/result.parquet}
                """.formatted(fit)).run();
        return project.text("SELECT error FROM 'out/result.parquet' WHERE model IS NULL")
                .get(0);
    }

    @Test
    void eachFailureSaysWhy() {
        String lm = "{model: lm, formula: y ~ x}";
        assertThat(errorOf(lm, "SELECT i AS y, 1 / i AS x FROM range(5) t(i)")).startsWith("'x' has an infinite value");
        assertThat(errorOf(lm, "SELECT i AS y, 1e200 * i AS x FROM range(5) t(i)"))
                .contains("too large");
        assertThat(errorOf(lm, "SELECT i AS y, 'same' AS x FROM range(5) t(i)"))
                .isEqualTo("the factor x needs two levels, but has only 'same'");
        assertThat(errorOf(lm, "SELECT i AS y, 'level ' || i AS x FROM range(5000) t(i)"))
                .startsWith("a model has at most 400 coefficients, but x has 5,000 levels");
        assertThat(errorOf("{model: gam, formula: y ~ s(x)}", "SELECT i AS y, i % 7 AS x FROM range(50) t(i)"))
                .startsWith("s(x) cannot be fitted: it has 10 knots, but only 7 distinct values");
        assertThat(errorOf(
                        "{model: gam, formula: y ~ s(x) + s(z)}",
                        "SELECT i AS y, i AS x, i * i AS z FROM range(12) t(i)"))
                .startsWith("a gam needs more rows than coefficients, but has 12 for 19");
        String binomial = "{model: glm, family: binomial, formula: y ~ x}";
        assertThat(errorOf(binomial, "SELECT i > 4 AS y, i AS x FROM range(10) t(i)"))
                .startsWith("separation");
        assertThat(errorOf(binomial, "SELECT i AS y, i AS x FROM range(3) t(i)"))
                .contains("must be 0 or 1, or a proportion with its number of trials as 'weights', but one is 2");
    }

    @Test
    void modelsAreTheSameToTheLastBitAtAnyBlockSizeAndInAnyOrderOfRows() {
        Random random = new Random(1);
        List<String> rows = new ArrayList<>(IntStream.range(0, 900)
                .mapToObj(i -> i % 3 + "," + random.nextDouble() + "," + "pqr".charAt(random.nextInt(3)) + ","
                        + random.nextGaussian())
                .toList());
        project.steps("group_by: g", "fit: {model: gam, formula: y ~ s(x) + f}", "arrange: g");
        project.file("data.csv", "g,x,f,y\n" + String.join("\n", rows)).run();
        List<String> whole = project.lines("out/result.csv");
        assertThat(whole).hasSize(4).last().asString().contains("covariance_root");

        Collections.shuffle(rows, random);
        project.file("data.csv", "g,x,f,y\n" + String.join("\n", rows)).run(200);

        assertThat(project.lines("out/result.csv")).isEqualTo(whole);
    }

    /** Each task of the shuffle writes several files. Only x has numbers that a float does not hold, and each group has its own levels. */
    @Test
    void everyRowReachesItsGroupThroughALargeShuffle() {
        project.parquet("data.parquet", """
                        SELECT nullif(i % 3, 0) AS g, x, 'é' || i % 3 || i % 2 AS f,
                            CASE WHEN i % 5 > 0 THEN 3 * (i % 11) + 10 * (i % 2) + i % 3 END AS y
                        FROM (SELECT i, (i % 11) / 10 AS x FROM range(600000) t(i))""").pipeline("""
                        tables:
                          result:
                            read: data.parquet
                            steps:
                              - group_by: g
                              - fit: {model: lm, formula: y ~ x + f}
                              - filter: n = 160000 and sigma < 1e-10
                              - coefficients
                              - mutate: {line: "concat_ws(' ', g, term, round(estimate, 8) + 0)"}
                              - select: line
                            write: out/result.csv
                        """).run();

        assertThat(project.lines("out/result.csv"))
                .containsExactlyInAnyOrder(
                        "line",
                        "(Intercept) 0.0",
                        "x 30.0",
                        "fé01 10.0",
                        "1 (Intercept) 1.0",
                        "1 x 30.0",
                        "1 fé11 10.0",
                        "2 (Intercept) 2.0",
                        "2 x 30.0",
                        "2 fé21 10.0");
    }

    /** The rows would fit in one batch, but their 24 MB of levels do not. Each level is in two batches. */
    @Test
    void aShuffleHoldsOnlySomeOfManyLongLevelsAtATime() {
        project.parquet(
                        "data.parquet",
                        "SELECT i % 2 AS g, i AS y, repeat('x', 1000) || i % 12000 AS f FROM range(24000) t(i)")
                .pipeline("""
                        tables:
                          result:
                            read: data.parquet
                            steps:
                              - group_by: g
                              - fit: {model: lm, formula: y ~ f}
                              - filter: contains(error, 'f has 6,000 levels')
                              - select: [g, n]
                            write: out/result.csv
                        """)
                .run();

        assertThat(project.lines("out/result.csv")).containsExactlyInAnyOrder("g,n", "0,12000", "1,12000");
        assertThat(project.filesIn(".millrace"))
                .filteredOn(file -> file.endsWith(".arrays"))
                .hasSizeGreaterThan(1);
    }

    @Test
    void predictKeepsEveryRowInItsOrderAndCountsTheNulls() {
        project.file("data.csv", LINES)
                .file("new.csv", "id,G,x\n1,a,10\n2,,3\n3,b,1\n4,c,1\n5,a,\n6,a,10\n7,a,inf\n")
                .pipeline(PREDICTING.formatted("y ~ x", "", "arrange: id desc, "))
                .givesInOrder("""
                        id,G,x,fit
                        7,a,Infinity,
                        6,a,10.0,21.0
                        5,a,,
                        4,c,1.0,
                        3,b,1.0,
                        2,,3.0,7.0
                        1,a,10.0,21.0
                        """);
        for (long blockRows : new long[] {Project.DEFAULT, 1}) {
            assertThat(remarks(project.run(blockRows)))
                    .contains("predicted 3 of 7 rows with 'models'; 2 had no model; 2 had a missing or infinite value");
        }
    }

    @Test
    void eachPredictionStaysWithItsRowWhenAShuffleGathersItFromManyBlocks() {
        project.parquet("data.parquet", "SELECT i % 7 AS g, i AS x, i % 7 + 2 * i AS y FROM range(200) t(i)")
                .pipeline("""
                        tables:
                          data: {read: data.parquet}
                          models: {from: data, steps: [group_by: g, fit: {model: lm, formula: y ~ x}]}
                          result:
                            from: data
                            steps: [predict: {with: models}, summarise: {right: count_if(abs(fit - y) < 1e-9)}]
                            write: out/result.csv
                        """)
                .run(20);
        assertThat(project.lines("out/result.csv")).containsExactly("right", "200");
    }

    @Test
    void predictFollowsAJoinAndNeedsNoVariable() {
        project.file("data.csv", LINES)
                .file("new.csv", "g\na\nb\n")
                .pipeline(PREDICTING.formatted("y ~ 1", "", "join: {with: models, by: g}, select: [g, n, error], "))
                .gives("g,n,error,fit\na,4,,4.0\nb,0,no row has a value in every column of the formula,\n");
    }

    @Test
    void aLevelIsTheSameInAnyNumericTypeAndAnUnseenOneIsCounted() {
        project.file("data.csv", "g,k,y\na,1,10\na,2,20\nb,2,5\nb,3,7\n")
                .file("new.csv", "g,k\na,2.0\na,3.0\nb,3.0\nb,2.5\n")
                .pipeline(PREDICTING.formatted("y ~ factor(k)", "", ""))
                .gives("g,k,fit\na,2.0,20.0\na,3.0,\nb,3.0,7.0\nb,2.5,\n");
        assertThat(remarks(project.run())).contains("predicted 2 of 4 rows with 'models'; 2 had an unseen level");
    }

    @Test
    void namesAndLevelsStayText() {
        project.file("data.csv", "\"it's {}\",\"a \"\"b\",y\n1,\"x'\"\"\\\",1\n1,é {},3\n")
                .steps(
                        "group_by: [\"it's {}\"]",
                        "fit: {model: lm, formula: 'y ~ `a \"b` - 1'}",
                        "coefficients",
                        "mutate: {estimate: round(estimate)}")
                .run();
        assertThat(project.text("SELECT term, estimate FROM 'out/result.csv'"))
                .containsExactly("`a \"b`x'\"\\|1.0", "`a \"b`é {}|3.0");
    }

    @Test
    void theLargestModelWorksAfterATripThroughCsvOrParquet() {
        project.parquet(
                        "data.parquet",
                        "SELECT DATE '2024-01-02' AS day, i % 400 AS k, i % 400 + i // 400 AS y FROM range(800) t(i)")
                .file("new.csv", "day,k\n2024-01-02,399\n");
        for (String file : List.of("models.csv", "models.parquet")) {
            project.pipeline(
                            "tables:\n  m: {read: data.parquet, steps: [group_by: day, fit: {model: lm, formula: y ~ factor(k)}], write: "
                                    + file + "}")
                    .run();
            project.pipeline("""
                    tables:
                      m: {read: %s}
                      result: {read: new.csv, steps: [predict: {with: m}, mutate: {fit: "round(fit, 6)", se: "round(se, 6)"}], write: out/result.csv}
                    """.formatted(file)).run();
            assertThat(project.lines("out/result.csv")).containsExactly("day,k,fit,se", "2024-01-02,399,399.5,0.5");
        }
    }

    private Project predictingWith(String model) {
        return project.file("models.csv", "g,model\na,\"" + model.replace("\"", "\"\"") + "\"\n")
                .file("new.csv", "g,x\na,3\n")
                .pipeline("""
                        tables:
                          models: {read: models.csv}
                          result: {read: new.csv, steps: [predict: {with: models}], write: out/result.csv}
                        """);
    }

    @Test
    void aStoredModelIsCheckedBeforeItIsUsed() {
        String model = """
                {"version":1,"model":"lm","formula":"y ~ x - 1","link":"identity","groups":["g"],"variables":[{"column":"x"}],\
                "products":[[{"variable":0}]],"smooths":[],"terms":["x"],"estimates":[2.0],"covariance_root":[[0.5]],\
                "dispersion":4.0,"residual_df":3.0}""";
        assertThat(predictingWith("{\"version\":3,\"other\":[]}").failure())
                .contains("stored in version 3, but this Millrace reads only up to version 2");
        for (String damaged : List.of(
                model.substring(0, 99),
                "hello",
                model.replace("[2.0]", "[]"),
                model.replace("\"variable\":0", "\"variable\":1"))) {
            assertThat(predictingWith(damaged).failure()).contains("pipeline.yaml:3:", "not a whole model");
        }
        assertThat(predictingWith(model.replace("\"column\":\"x\"", "\"column\":\"xx\""))
                        .mistake())
                .contains("need 'xx', but these rows have no such column. Did you mean 'x'?");

        predictingWith("").gives("g,x,fit,se\na,3,,\n");
        predictingWith(model).gives("g,x,fit,se\na,3,6.0,3.0\n");
    }

    @Test
    void twoModelsForOneGroupAreRefused() {
        project.file("data.csv", LINES)
                .file("new.csv", "g,x\na,1\n")
                .pipeline(PREDICTING.formatted("y ~ x", ", mutate: {g: \"'a'\"}", ""));
        assertThat(project.failure()).contains("'models' has 2 models for the group where g = 'a'");
    }

    @Test
    void predictIsCheckedAgainstItsFitBeforeAnyModelIsFitted() {
        project.file("data.csv", LINES).file("new.csv", "h,x\na,b\n").pipeline(PREDICTING.formatted("y ~ x", "", ""));
        assertThat(project.mistake())
                .contains(
                        "were fitted for each 'g', but these rows have no such column",
                        "take 'x' as a number, but here 'x' is text");
        project.file("new.csv", "g,x,se\na,1,1\n");
        assertThat(project.mistake()).contains("'predict' makes a column 'se', but there is one already");
        project.file("new.csv", "g,x\na,1\n").pipeline(PREDICTING.formatted("y ~ x", ", rename: {h: g}", ""));
        assertThat(project.mistake()).contains("'models' no longer has that column");
    }

    @Test
    void mistakesInAStepAreAllReported() {
        project.file("data.csv", LINES);
        assertThat(project.steps("fit: {model: gan, formula: y ~ xx}", "select: [r3]")
                        .mistake()
                        .lines())
                .containsExactly(
                        "pipeline.yaml:6:22: unknown model 'gan'. Did you mean 'gam'?",
                        "pipeline.yaml:6:36: at line 1, column 5 of the formula: unknown column 'xx'. Did you mean 'x'?",
                        "pipeline.yaml:7:18: unknown column 'r3'. Did you mean 'r2'?");
        assertThat(project.steps("fit: {model: glm, formula: y ~ x}").mistake()).contains("a glm needs a 'family'");
        assertThat(project.steps("fit: {model: lm, family: poisson, formula: y ~ x}")
                        .mistake())
                .contains("an lm has no 'family'");
        assertThat(project.steps("fit: {model: glm, family: poison, formula: y ~ x}")
                        .mistake())
                .contains("Did you mean 'poisson'?");
        assertThat(project.steps("rename: {n: g}", "group_by: n", "fit: {model: lm, formula: y ~ x}")
                        .mistake())
                .contains("'fit' makes a column 'n', but there is one already");
        assertThat(project.steps("coefficients").mistake()).contains("the table has no column 'model'");
    }
}
