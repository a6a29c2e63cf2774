package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestTest {
    private static final String ANSWER = """
            SELECT 1 AS k, TIMESTAMP '2024-01-01' + to_minutes(i) AS ts, 10.0::DOUBLE AS x,
                   i AS n_1d, 10.0::DOUBLE * i AS total_1d, 10.0::DOUBLE AS high_1d
            FROM range(4) t(i)""";

    @TempDir
    Path folder;

    @Test
    void acceptsRoundingAndAnotherOrderOfRows() throws IOException, SQLException {
        assertThat(differencesFrom(
                        "SELECT * REPLACE (total_1d * (1 + 1e-12) AS total_1d) FROM answer ORDER BY ts DESC"))
                .isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a missing row     | FROM answer WHERE n_1d <> 2                                       | row_count
            a repeated row    | FROM answer UNION ALL FROM answer WHERE n_1d = 0                  | row_count
            swapped counts    | SELECT * REPLACE (3 - n_1d AS n_1d) FROM answer                   | checksum
            a wrong maximum   | SELECT * REPLACE (high_1d + n_1d AS high_1d) FROM answer          | checksum
            a null for a zero | SELECT * REPLACE (nullif(total_1d, 0) AS total_1d) FROM answer    | checksum
            wrong sums        | SELECT * REPLACE (total_1d * (1 + 1e-8) AS total_1d) FROM answer  | total
            swapped sums      | SELECT * REPLACE (30 - total_1d AS total_1d) FROM answer          | total
            """)
    void reports(String fault, String actual, String column) throws IOException, SQLException {
        assertThat(differencesFrom(actual)).as(fault).anyMatch(line -> line.contains("a different " + column));
    }

    private List<String> differencesFrom(String actual) throws IOException, SQLException {
        return digest("actual", actual).differencesFrom(digest("expected", "FROM answer"));
    }

    private Digest digest(String name, String query) throws IOException, SQLException {
        Path answer = Files.createDirectory(folder.resolve(name));
        DuckDb.execute("COPY (WITH answer AS (" + ANSWER + ") " + query + ") TO '"
                + DuckDb.escape(answer.resolve("part.parquet")) + "'");
        return Digest.of(answer, folder.resolve(name + ".parquet"));
    }
}
