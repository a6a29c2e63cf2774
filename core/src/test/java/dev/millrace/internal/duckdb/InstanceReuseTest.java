package dev.millrace.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A database sees nothing of those that had its instance before. Each test has a zone that no other uses, so its first instance is new. */
class InstanceReuseTest {
    private static final List<Column> X = List.of(new Column("x", SqlType.BIGINT));

    @TempDir
    Path folder;

    private DuckDb open(String zone, long mebibytes, String spill) {
        return DuckDb.open(
                new TimeSql(ZoneId.of(zone), RepeatedTimePolicy.FAIL), mebibytes << 20, folder.resolve(spill));
    }

    private static List<String> texts(DuckDb database, String sql) {
        return Lists.map(database.rows(sql), row -> row.text(0));
    }

    /** Tells instances apart, since no run makes a table that is not temporary. */
    private static void mark(DuckDb database) {
        database.execute("CREATE TABLE marked (x BIGINT)");
    }

    private static List<String> tables(DuckDb database) {
        return texts(database, "SELECT table_name FROM duckdb_tables()");
    }

    @Test
    void theNextDatabaseHasTheSettingsOfANewOneAndNoTemporaryTables() {
        String settings = "SELECT concat(name, '=', value) FROM duckdb_settings() ORDER BY name";
        List<String> ofNew;
        try (DuckDb first = open("Asia/Thimphu", 64, "a")) {
            ofNew = texts(first, settings);
            mark(first);
        }
        try (DuckDb second = open("Asia/Thimphu", 128, "b")) {
            assertThat(texts(second, settings))
                    .contains("memory_limit=128.0 MiB", "temp_directory=" + folder.resolve("b"));
            second.useThreads(2);
            second.execute("SET disable_parquet_prefetching = true; CREATE TEMP TABLE rows AS SELECT 1");
        }
        try (DuckDb third = open("Asia/Thimphu", 64, "a")) {
            assertThat(tables(third)).containsExactly("marked");
            assertThat(texts(third, settings)).containsExactlyElementsOf(ofNew);
        }
    }

    @Test
    void anInstanceServesOneDatabaseAtATimeAndOnlyItsOwnZone() {
        DuckDb closed = open("Asia/Dili", 64, "a");
        mark(closed);
        closed.close();
        closed.close();

        try (DuckDb elsewhere = open("Asia/Hovd", 64, "b");
                DuckDb next = open("Asia/Dili", 64, "c");
                DuckDb beside = open("Asia/Dili", 64, "d")) {
            assertThat(tables(elsewhere)).isEmpty();
            assertThat(tables(next)).containsExactly("marked");
            assertThat(tables(beside)).isEmpty();
            assertThatThrownBy(() -> tables(closed)).isInstanceOf(QueryException.class);
            assertThatThrownBy(closed::previous).hasMessage("the database has been closed");
        }
    }

    @Test
    void anIdleInstanceHasNoPoolOfThreads() throws SQLException {
        TimeSql times = new TimeSql(ZoneId.of("Asia/Atyrau"), RepeatedTimePolicy.FAIL);
        Instance instance = Instance.acquire(times, 64 << 20, folder);
        instance.release();

        try (Connection connection = instance.connect();
                Statement statement = connection.createStatement();
                ResultSet threads = statement.executeQuery("SELECT current_setting('async_threads')")) {
            assertThat(threads.next()).isTrue();
            assertThat(threads.getLong(1)).isZero();
        }
    }

    @Test
    void oneThatHasSpilledIsClosedAndLeavesNoFolder() {
        try (DuckDb database = open("Asia/Oral", 32, "spill")) {
            mark(database);
            database.execute("CREATE TEMP TABLE rows AS SELECT hash(i) FROM range(5000000) t(i)");
            assertThat(folder.resolve("spill")).exists();
        }

        assertThat(folder).isEmptyDirectory();
        try (DuckDb next = open("Asia/Oral", 32, "spill")) {
            assertThat(tables(next)).isEmpty();
        }
    }

    @Test
    void oneWithInputsOrTheFunctionsOfShapesIsClosed() {
        try (DuckDb database = open("Asia/Aqtau", 64, "a")) {
            mark(database);
            database.newInput(X);
        }
        try (DuckDb next = open("Asia/Aqtau", 64, "a")) {
            assertThat(tables(next)).isEmpty();
            mark(next);
            next.execute("SELECT st_point(1, 2)");
        }
        try (DuckDb last = open("Asia/Aqtau", 64, "a")) {
            assertThat(tables(last)).isEmpty();
        }
    }
}
