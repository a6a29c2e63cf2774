package dev.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statistics over groups far from zero are those that DuckDB gives for the same numbers near zero. */
class FarFromZeroTest extends ProjectTest {
    private static final List<String> PAIRS =
            List.of("corr(y, x)", "covar_samp(y, x)", "covar_pop(y, x)", "regr_slope(y, x) FILTER (WHERE i <> 5)");

    private static final List<String> MOMENTS = List.of("skewness(x)", "kurtosis(y) FILTER (WHERE i <> 5)");

    /** The groups lie on both sides of zero, and the value 0 is in a row that has no pair. */
    @ParameterizedTest
    @CsvSource({"1e12, 0.125::DOUBLE", "4000000000000000000, 1"})
    void anOffsetCostsNoDigits(String offset, String unit) {
        project.parquet("near.parquet", """
                        SELECT i, [1, NULL, 'nan'::DOUBLE][i %% 3 + 1] AS k, i * i %% 17 * %1$s AS x, nullif(i * 7 %% 11, 3) * %1$s AS y
                        FROM range(45) r(i)""".formatted(unit))
                .parquet("far.parquet", """
                        SELECT i, k, if(k = 1, 1, -1) * %1$s + x AS x, y + %1$s AS y, if(y IS NULL, 0, x + %1$s) AS z
                        FROM 'near.parquet'""".formatted(offset))
                .pipeline("""
                        tables:
                          rows: {read: far.parquet, steps: [group_by: k]}
                          pairs: {from: rows, steps: [summarise: {%1$s, alone: "corr(y, z)"}], write: pairs.parquet}
                          moments: {from: rows, steps: [summarise: {%2$s}], write: moments.parquet}
                          each: {from: rows, steps: [mutate: {%3$s}], write: each.parquet}
                        """.formatted(named(PAIRS), named(MOMENTS), named(Lists.concat(PAIRS, MOMENTS))));

        for (long blockRows : new long[] {Project.DEFAULT, 4}) {
            project.run(blockRows);
            matches("pairs", PAIRS);
            matches("moments", MOMENTS);
            matches("each", Lists.concat(PAIRS, MOMENTS));
            assertThat(project.text("SELECT abs(alone - f0) < 1e-12 FROM 'pairs.parquet'"))
                    .containsExactly("true", "true", "true");
        }
    }

    /** DuckDB takes a small enough variance for none. For 0, 1, 4 and 9 the answers were worked out by hand. */
    @ParameterizedTest
    @CsvSource({"1e-12", "1e30"})
    void norDoesTheUnitMatter(String unit) {
        project.file("in.csv", "i\n0\n1\n2\n3\n").pipeline("""
                tables:
                  result:
                    read: in.csv
                    steps:
                      - mutate: {x: i * i * %s}
                      - summarise: {s: "round(skewness(x), 4)", k: "round(kurtosis(x), 4)", r: "round(corr(x, i), 4)"}
                    write: out/result.csv
                """.formatted(unit));

        project.gives("s,k,r\n1.0907,0.2974,0.9583\n");
    }

    private static String named(List<String> calls) {
        return String.join(", ", Lists.indexed(calls.size(), i -> "f" + i + ": '" + calls.get(i) + "'"));
    }

    private void matches(String table, List<String> calls) {
        for (int i = 0; i < calls.size(); i++) {
            String query = """
                    SELECT count(DISTINCT coalesce(l.k, 0)), bool_and(coalesce(abs(f%s - expected) < 1e-12, false))
                    FROM '%s.parquet' l JOIN (SELECT k, %s AS expected FROM 'near.parquet' GROUP BY k) r
                    ON l.k IS NOT DISTINCT FROM r.k""".formatted(i, table, calls.get(i));
            assertThat(project.text(query)).as("%s in %s", calls.get(i), table).containsExactly("3|true");
        }
    }
}
