package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Agreement.Column;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * A summary of the incremental workload's answer, with one row for each key and day. Joining two whole answers would take
 * longer than making them, and would need the disk to hold both.
 */
record Digest(Path file) {
    static final Agreement AGREEMENT = new Agreement(
            List.of("k", "day"),
            List.of(
                    Column.exact("row_count"),
                    Column.exact("checksum"),
                    Column.within("total", "1e-9 * expected.total")),
            "for each key and day, the row count and a checksum of the exact columns, and the sums within 1e-9");

    // The checksum is text because Parquet would round so wide an integer. Each sum has a weight that depends on its
    // row, so that sums on the wrong rows do not cancel out.
    private static final String QUERY = """
            COPY (SELECT k, epoch_us(ts) // 86400000000 AS day, count(*) AS row_count,
                         sum(hash(k, ts, x, n_1d, high_1d, total_1d IS NULL))::TEXT AS checksum,
                         fsum(total_1d * (1 + hash(ts) %% 1024 / 1024)) AS total
                  FROM '%s/**/*.parquet' GROUP BY ALL) TO '%s'""";

    static Digest of(Path answer, Path file) throws SQLException {
        DuckDb.execute(QUERY.formatted(DuckDb.escape(answer), DuckDb.escape(file)));
        return new Digest(file);
    }

    long rows() throws SQLException {
        return DuckDb.number("SELECT sum(row_count)::BIGINT FROM '" + DuckDb.escape(file) + "'");
    }

    List<String> differencesFrom(Digest expected) throws SQLException {
        return AGREEMENT.differences(expected.file, file);
    }
}
