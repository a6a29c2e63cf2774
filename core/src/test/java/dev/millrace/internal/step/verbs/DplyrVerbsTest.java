package dev.millrace.internal.step.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Assignments;
import dev.millrace.Millrace;
import dev.millrace.testing.ProjectTest;
import dev.millrace.testing.Scores;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code across}, dplyr's functions, and the messages for what is spelt otherwise. */
class DplyrVerbsTest extends ProjectTest {
    @BeforeEach
    void writeData() {
        project.file("data.csv", "g,a,it's b\nx,2,4\nx,4,\nx,6,4\ny,5,20\n");
    }

    private List<String> result(String... steps) {
        project.steps(steps).run();
        return project.lines("out/result.csv");
    }

    @Test
    void acrossLeavesOutGroupsAndReplacesOnlyTheNameIt() {
        assertThat(result(
                        "group_by: g",
                        "summarise: {n: n(), 'max_*': {across: '*', value: \"max(IT) || ' it'\"}, '*!': {across: 'max_a', value: upper(it)}}",
                        "arrange: g"))
                .containsExactly("g,n,max_a,max_it's b,max_a!", "x,3,6 it,4 it,6 IT", "y,1,5 it,20 it,5 IT");
    }

    @Test
    void theValuesOfOneAcrossSeeTheSameRows() {
        assertThat(result("slice: 1", "mutate: {c: a * 3, '*': {across: [a, '*b', c], value: it // a}, d: a + c}"))
                .containsExactly("g,a,it's b,c,d", "x,1,2,3,4");
        assertThat(
                        result(
                                "summarise: {low: min(a), high: max(a), '*': {across: [low, high], value: it // low}, d: low + high}"))
                .containsExactly("low,high,d", "1,3,4");
    }

    @Test
    void aggregatesLeaveOutNullsAndIfElseKeepsThem() {
        assertThat(result(
                        "rename: {b: it's b}",
                        "summarise: {s: 'sd(a) filter (where g = ''x'')', v: var(b) * 3, d: n_distinct(b), p: 'n_distinct(g, b)'}",
                        "mutate: {v: round(v)}"))
                .containsExactly("s,v,d,p", "2.0,256.0,2,2");
        assertThat(result(
                        "rename: {b: it's b}",
                        "mutate: {i: 'if_else(b > 5, 1, 0)', m: 'if_else(b > 5, 1, 0, 9)', n: n() over (partition by g), d: n_distinct(b) over ()}",
                        "arrange: a",
                        "select: [i, m, n, d]"))
                .containsExactly("i,m,n,d", "0,0,3,2", ",9,3,2", "1,1,1,2", "0,0,3,2");
    }

    @Test
    void statisticsTakeBooleansAsNumbers() {
        project.steps(
                        "mutate: {big: a > 4, recent: 'mean(big) filter (where a > 2) over (order by a rows 1 preceding)'}",
                        "summarise: {p: mean(a > 2), v: 'round(var(a > 2), 6)', r: 'round(corr(big, not big), 6)', recent: sum(recent)}")
                .gives("p,v,r,recent\n0.75,0.25,-1.0,1.5");
    }

    @Test
    void theDefaultOfLagIsNotRounded() {
        assertThat(result(
                        "slice: 2",
                        "mutate: {l: 'lag(a, 1, 0.5)', h: \"lead(g, 1, 'none')\"}",
                        "arrange: a",
                        "select: [l, h]"))
                .containsExactly("l,h", "0.5,x", "2.0,none");
    }

    @Test
    void javaHasAcrossAndTies() {
        try (Millrace millrace = project.millrace().open()) {
            assertThat(millrace.read("data.csv")
                            .arrange("g")
                            .sliceWithTies(1)
                            .mutate(Assignments.of("c", "1").andAcross("*", "it * 10", "a", "c"))
                            .summarise(Assignments.across("sum_*", "sum(it)", "a", "c")
                                    .and("all", "sum_a + sum_c"))
                            .collect()
                            .doubles("all"))
                    .containsExactly(150);
        }
    }

    private Scores training(String step) {
        project.file("sales.csv", "shop,sold,v\na,2024-01-01,1\na,2024-01-02,3\na,2024-01-03,5\na,2024-01-09,5\n")
                .pipeline("""
                        tables:
                          sales: {read: sales.csv, time: sold, key: shop}
                          training:
                            from: sales
                            write: out/training.parquet
                            steps:
                              - features: [f_n, f_sd, f_kinds]
                              - label: {feature: f_n, lookahead: 1d, as: f_later}
                              - %s
                        features:
                          f_n: {from: sales, value: n()}
                          f_sd: {from: sales, value: sd(v)}
                          f_kinds: {from: sales, value: n_distinct(v)}
                        """.formatted(step));
        return Scores.of(project).at("2024-01-05");
    }

    @Test
    void acrossIsScoredWithoutItsLabels() {
        training("mutate: {'*': {across: 'f_*', value: it * f_n}}")
                .gives("shop,sold,f_n,f_sd,f_kinds\na,2024-01-05,9,6.0,9");
    }

    @Test
    void aWindowWithNoOverIsNeitherScoredNorMissedByAnAudit() {
        Scores scores = training("mutate: {next: lead(v)}");
        assertThatThrownBy(() -> scores.gives("")).hasMessageContaining("window function reads other rows");
        try (Millrace millrace = project.millrace().open()) {
            assertThat(millrace.load("pipeline.yaml").table("training").audit(3).leaks())
                    .containsOnlyKeys("next");
        }
    }

    @Test
    void aFeatureTakesNoWindowFunction() {
        project.file("sales.csv", "sold,v\n2024-01-01,1\n").pipeline("""
                tables: {sales: {read: sales.csv, time: sold}}
                features:
                  next: {from: sales, value: lead(v)}
                  moves: {from: sales, value: sum(v - lag(v))}
                """);
        assertThat(project.mistake().lines().filter(line -> line.contains("previous(x)")))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            mutate: {m: {across: a, value: it}} => needs a *
            mutate: {'*': {across: 'z*', value: it}} => no column matches 'z*'
            mutate: {'*': {across: z, value: it}} => unknown column 'z'
            mutate: {'*': {across: a, value: 'list_transform([1], lambda a: a + it)'}} => hides the column 'a'
            mutate: {'*': {cols: a, value: it}} => Here it is called 'across'
            slice: {n: 1, ties: true} => Put 'arrange' just before
            slice: {n: 1, with_ties: true} => Here it is called 'ties'
            summarize: {n: n()} => Write summarise:
            sort_values: a => Write arrange:
            join: {with: result, how: outer} => Did you mean 'full'?
            select: [starts_with("a")] => Write the pattern "a*"
            select: [-a] => drop: [a]
            pivot_longer: {columns: '!g'} => List the columns to take
            pivot_longer: {columns: 'g:a'} => List the columns to take
            pivot_longer: [a] => keys from {columns, names_to, values_to}
            summarise: {'*': {across: a, value: mean}} => write mean(it).
            summarise: {'*': {across: a, value: mean(.x)}} => For .x, write it.
            arrange: desc(a) => For desc(), write x desc.
            filter: a %in% c(1, 2) => For %in%, write x in (1, 2).
            filter: a %/% 2 = 1 => For %/%, write floor(x / y).
            filter: is.na(a) => For is.na(), write x is null.
            filter: a > 1 & a < 5 => For &, write and.
            filter: (a > 1) | (a < 5) => For |, write or.
            filter: a < 1 || a > 5 => For ||, write or
            filter: a == NA => x is null
            filter: a.isin([1]) => For isin(), write x in (1, 2).
            summarise: {m: 'mean(a, na.rm = TRUE)'} => remove na.rm
            summarise: {m: 'sd(a, na.rm = TRUE)'} => remove na.rm
            summarise: {m: nunique(a)} => write n_distinct(x).
            summarise: {m: cumsum(a)} => Use it in 'mutate'
            mutate: {n: 1, m: 'lag(a, n = 2)'} => lag(x, 2, 0)
            mutate: {m: row_number(a)} => row_number() over (order by x)
            mutate: {m: min_rank(a)} => rank() over (order by x)
            """)
    void aMessageGivesTheRightSpelling(String step, String message) {
        assertThat(project.steps(step).mistake()).contains(message);
    }

    @Test
    void theKeysOfAnArrangeBeforeAPivotCannotTie() {
        project.steps(
                "arrange: a",
                "pivot_wider: {names_from: g, values_from: a, names: [x, y]}",
                "slice: {n: 1, ties: true}");
        assertThat(project.mistake()).contains("Put 'arrange' just before");
    }

    @Test
    void quotedTextGetsNoHint() {
        assertThat(project.steps("filter: g = 'a & b' +").mistake()).doesNotContain("write and");
    }

    @Test
    void conditionsNestedPastTheLimitOfCopiesAreRefused() {
        String nested = "if_else(".repeat(30) + "a > 1" + ", true, false)".repeat(30);
        assertThat(project.steps("filter: " + nested).mistake()).contains("too large once it is expanded");
    }
}
