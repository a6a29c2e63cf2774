package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.benchmarks.Agreement.Column;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgreementTest {
    private static final String ANSWER = """
            SELECT k, TIMESTAMP '2024-01-01' AS ts, n, mean::DOUBLE AS mean
            FROM (VALUES (1, 2, 10.5), (2, 0, NULL), (3, 1, 700.0)) t(k, n, mean)""";
    private static final Agreement AGREEMENT = new Agreement(
            List.of("k", "ts"), List.of(Column.exact("n"), Column.within("mean", "1e-9 * expected.mean")), "1e-9");

    @TempDir
    Path folder;

    @Test
    void acceptsRoundingAndAnotherOrderOfRows() throws SQLException {
        assertThat(differencesFrom("SELECT * REPLACE (mean * (1 + 1e-12) AS mean) FROM answer ORDER BY k DESC"))
                .isEmpty();
    }

    @Test
    void acceptsTheSameInstantsWithAZone() throws SQLException {
        assertThat(differencesFrom("SELECT * REPLACE (timezone('UTC', ts) AS ts) FROM answer"))
                .isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a wrong count       | SELECT * REPLACE (if(k = 1, 3, n) AS n) FROM answer              | different n: 1, such as 1, 2024-01-01 00:00:00: 3 for 2
            a wrong float       | SELECT * REPLACE (mean * (1 + 1e-8) AS mean) FROM answer         | different mean: 2
            a null for a number | SELECT * REPLACE (nullif(mean, 10.5) AS mean) FROM answer        | null for 10.5
            a number for a null | SELECT * REPLACE (coalesce(mean, 0) AS mean) FROM answer         | 0.0 for null
            a NaN for a number  | SELECT * REPLACE (if(k = 1, 'NaN', mean) AS mean) FROM answer    | nan for 10.5
            a missing row       | FROM answer WHERE k <> 2                                         | 2, 2024-01-01 00:00:00: missing
            an extra row        | FROM answer UNION SELECT * REPLACE (k + 1 AS k) FROM answer WHERE k = 3 | 4, 2024-01-01 00:00:00: extra
            a repeated row      | FROM answer UNION ALL FROM answer WHERE k = 3                    | 3, 2024-01-01 00:00:00: 2 copies
            a missing column    | SELECT * EXCLUDE (n) FROM answer                                 | has the columns [k, mean, ts]
            """)
    void reports(String fault, String actual, String message) throws SQLException {
        assertThat(differencesFrom(actual)).as(fault).singleElement().asString().contains(message);
    }

    private List<String> differencesFrom(String actual) throws SQLException {
        return AGREEMENT.differences(write("expected", "FROM answer"), write("actual", actual));
    }

    private Path write(String name, String query) throws SQLException {
        Path file = folder.resolve(name + ".parquet");
        DuckDb.execute("COPY (WITH answer AS (" + ANSWER + ") " + query + ") TO '" + DuckDb.escape(file) + "'");
        return file;
    }
}
