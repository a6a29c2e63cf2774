package dev.millrace.internal.duckdb;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.BucketedBatch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Values of every type cross between DuckDB and vectors unchanged. Each is written here twice by hand, as SQL text and as
 * a Java value, and each direction is checked alone, so two faults cannot cancel out.
 */
class BridgeContractTest {
    private static final TimeSql TIMES = new TimeSql(ZoneId.of("America/New_York"), RepeatedTimePolicy.FAIL);

    /** Two whole chunks, and a part of a third that ends inside a word of the bitmap. */
    private static final int ROWS = 2 * 2048 + 70;

    private static final List<Integer> NULL_ROWS = List.of(0, 63, 64, 2047, 2048, 4095, ROWS - 1);
    private static final String NULL_ROWS_SQL = "i IN (0, 63, 64, 2047, 2048, 4095, " + (ROWS - 1) + ")";

    private static DuckDb database;

    /** A column that repeats some values, and is null in {@link #NULL_ROWS}. A raw word stands for an infinity. */
    record Case(Column column, List<String> literals, List<Object> values) {
        static Case of(String type, Object... pairs) {
            return new Case(
                    new Column("a \"value\"", new SqlType(type)),
                    IntStream.range(0, pairs.length / 2)
                            .mapToObj(i -> (String) pairs[2 * i])
                            .toList(),
                    IntStream.range(0, pairs.length / 2)
                            .mapToObj(i -> pairs[2 * i + 1])
                            .toList());
        }

        /** SQL for the value in row {@code i}. */
        String sql() {
            StringBuilder sql = new StringBuilder("CASE WHEN " + NULL_ROWS_SQL + " THEN NULL");
            for (int i = 0; i < literals.size(); i++) {
                String text = "replace('" + literals.get(i) + "', '<nul>', chr(0))";
                sql.append(" WHEN i % " + literals.size() + " = " + i + " THEN CAST(" + text + " AS "
                        + column.type().name() + ")");
            }
            return sql + " END";
        }

        Object value(int row) {
            return NULL_ROWS.contains(row) ? null : values.get(row % values.size());
        }

        ColumnVector vector() {
            ColumnVector vector = new ColumnVector(column);
            for (int row = 0; row < ROWS; row++) {
                vector.reserve(row + 1);
                if (value(row) instanceof Word word) {
                    vector.setLong(row, word.bits());
                } else {
                    vector.set(row, value(row));
                }
            }
            return vector;
        }

        void check(ColumnVector vector, int index, int row) {
            Object actual = value(row) instanceof Word ? new Word(vector.getLong(index)) : vector.get(index);
            assertArrayEquals(new Object[] {value(row)}, new Object[] {actual}, "row " + row);
        }

        @Override
        public String toString() {
            return column.type().name();
        }
    }

    record Word(long bits) {}

    static Stream<Case> cases() {
        Word infinity = new Word(Long.MAX_VALUE);
        Word minusInfinity = new Word(-Long.MAX_VALUE);
        String nines = "9".repeat(36) + ".99";
        String uuid = "00112233-4455-6677-8899-aabbccddeeff";
        String huge = "-170141183460469231731687303715884105728";
        return Stream.of(
                Case.of("BOOLEAN", "true", true, "false", false),
                Case.of("TINYINT", "-128", -128L, "127", 127L),
                Case.of("SMALLINT", "-32768", -32768L, "32767", 32767L),
                Case.of("INTEGER", "-2147483648", -2147483648L, "2147483647", 2147483647L),
                Case.of("UINTEGER", "0", 0L, "4294967295", 4294967295L),
                Case.of("BIGINT", "-9223372036854775808", Long.MIN_VALUE, "9223372036854775807", Long.MAX_VALUE),
                Case.of("UBIGINT", "18446744073709551615", "18446744073709551615"),
                Case.of("HUGEINT", huge, huge, "0", "0"),
                Case.of("FLOAT", "0.1", (double) 0.1f, "3.4028235e38", (double) Float.MAX_VALUE, "nan", Double.NaN),
                Case.of("DOUBLE", "-0.0", -0.0, "5e-324", Double.MIN_VALUE, "-inf", Double.NEGATIVE_INFINITY),
                Case.of("DOUBLE", "nan", Double.NaN, "1.7976931348623157e308", Double.MAX_VALUE),
                decimals("DECIMAL(4,1)", "-999.9", "0.0", "0.1"),
                decimals("DECIMAL(18,2)", "-9999999999999999.99", "9999999999999999.99", "0.01"),
                decimals("DECIMAL(19,0)", "9223372036854775808", "-9223372036854775809", "-1"),
                decimals("DECIMAL(38,2)", nines, "-" + nines, "0.00", "-0.01", "184467440737095516.16"),
                Case.of("DATE", "1969-12-31", LocalDate.of(1969, 12, 31), "0001-01-01 (BC)", LocalDate.of(0, 1, 1)),
                Case.of("DATE", "5881580-07-10", LocalDate.of(5881580, 7, 10)),
                Case.of("DATE", "infinity", infinity, "-infinity", minusInfinity),
                Case.of("TIMESTAMP_S", "1969-12-31 23:59:59", Instant.ofEpochSecond(-1)),
                Case.of("TIMESTAMP_MS", "1970-01-01 00:00:00.001", Instant.ofEpochMilli(1)),
                Case.of("TIMESTAMP", "294246-01-01 00:00:00.000001", Instant.parse("+294246-01-01T00:00:00.000001Z")),
                Case.of("TIMESTAMP", "infinity", infinity, "-infinity", minusInfinity),
                Case.of("TIMESTAMP_NS", "1969-12-31 23:59:59.999999999", Instant.ofEpochSecond(0, -1)),
                Case.of("TIMESTAMP_NS", "infinity", infinity, "-infinity", minusInfinity),
                Case.of(SqlType.INSTANT.name(), "2024-11-03 01:30:00-04", Instant.parse("2024-11-03T05:30:00Z")),
                Case.of(SqlType.INSTANT.name(), "infinity", infinity, "-infinity", minusInfinity),
                Case.of(
                        "TIMESTAMPTZ_NS",
                        "1678-01-01 00:00:00.000000001Z",
                        Instant.parse("1678-01-01T00:00:00.000000001Z")),
                Case.of(
                        "TIMESTAMPTZ_NS",
                        "2261-12-31 23:59:59.999999999Z",
                        Instant.parse("2261-12-31T23:59:59.999999999Z")),
                // DuckDB keeps up to 12 bytes inside the vector.
                texts("VARCHAR", "", "a", "twelve bytes", "twelve bytez", "thirteen byte", "éééééé", "éééééé."),
                texts("VARCHAR", "\uD83D\uDE00", "long \uD83D\uDE00 ".repeat(300)),
                Case.of("VARCHAR", "a<nul>", "a\0", "a", "a", "a long text<nul>goes on", "a long text\0goes on"),
                Case.of("BLOB", "", new byte[0], "\\x00\\xFF", new byte[] {0, -1}, "\\x00".repeat(99), new byte[99]),
                texts("UUID", uuid),
                texts("INTERVAL", "1 day"),
                texts("INTEGER[]", "[1, NULL]", "[]"));
    }

    private static Case texts(String type, String... texts) {
        return Case.of(
                type, Stream.of(texts).flatMap(text -> Stream.of(text, text)).toArray());
    }

    private static Case decimals(String type, String... texts) {
        return Case.of(
                type,
                Stream.of(texts)
                        .flatMap(text -> Stream.<Object>of(text, new BigDecimal(text)))
                        .toArray());
    }

    @BeforeAll
    static void open(@TempDir Path folder) {
        database = DuckDb.open(TIMES, 1L << 28, folder.resolve("spill"));
    }

    @AfterAll
    static void close() {
        database.close();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void readsRowsInOrder(Case type) {
        ColumnVector vector = new ColumnVector(type.column());
        // Starting at 3, no chunk begins at the edge of a word of the bitmap.
        AtomicInteger next = new AtomicInteger(3);
        pull(type, chunk -> chunk.copyTo(0, vector, next.getAndAdd(chunk.rows())));
        assertEquals(3 + ROWS, next.get());
        assertTrue(vector.isNull(2));
        IntStream.range(0, ROWS).forEach(row -> type.check(vector, 3 + row, row));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void offersRowsInOrder(Case type) {
        database.offer(batch(type), offered -> checkOffered(type, offered, ROWS));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void offersSelectedRows(Case type) {
        int[] rows = IntStream.range(0, ROWS - 5).map(row -> ROWS - 1 - row).toArray();
        database.offer(batch(type), rows, offered -> {
            assertEquals(
                    List.of("4165", "4164"),
                    database.rows(offered.select("i").sql() + " LIMIT 2").stream()
                            .map(row -> row.text(0))
                            .toList());
            return checkOffered(type, offered, rows.length);
        });
    }

    @Test
    void readsRowsIntoBucketsThatGrow() {
        Column number = new Column("number", SqlType.BIGINT);
        Column wide = new Column("wide", SqlType.decimal(38, 0));
        Column flag = new Column("flag", SqlType.BOOLEAN);
        for (int bits : new int[] {0, 2}) {
            BucketedBatch batch = new BucketedBatch(bits, 0);
            batch.add(new ColumnVector(number));
            batch.add(new ColumnVector(wide));
            batch.add(ColumnVector.validityOnly(flag));
            int[] keys = new int[DataChunk.MAX_ROWS];
            database.pull(
                    "SELECT i::INTEGER AS key, i AS number, (-i * 18446744073709551616 + 7)::DECIMAL(38,0) AS wide,"
                            + " CASE WHEN NOT " + NULL_ROWS_SQL + " THEN true END AS flag FROM range(" + ROWS
                            + ") t(i)",
                    List.of(new Column("key", SqlType.INTEGER), number, wide, flag),
                    chunk -> {
                        chunk.copyInts(0, keys);
                        batch.assign(keys, chunk.rows());
                        chunk.copyTo(1, batch, 0);
                    });
            int buckets = 1 << bits;
            for (int bucket = 0; bucket < buckets; bucket++) {
                assertEquals((ROWS - bucket + buckets - 1) / buckets, batch.size(bucket));
                long[] numbers = batch.words(bucket, 0)[0];
                long[][] wides = batch.words(bucket, 1);
                BitSet nulls = batch.nulls(bucket, 2);
                for (int index = 0; index < batch.size(bucket); index++) {
                    int row = bucket + index * buckets;
                    assertArrayEquals(
                            new long[] {row, 7, -row}, new long[] {numbers[index], wides[0][index], wides[1][index]});
                    assertEquals(NULL_ROWS.contains(row), nulls.get(index));
                }
                assertTrue(batch.nulls(bucket, 0).isEmpty());
                assertTrue(nulls.length() <= batch.size(bucket));
            }
        }
    }

    @Test
    void overwritesTheNullsOfAnEarlierChunk() {
        Case type = Case.of("BIGINT", "5", 5L);
        ColumnVector vector = new ColumnVector(type.column());
        AtomicInteger next = new AtomicInteger();
        pull(type, chunk -> {
            chunk.copyTo(0, vector, 0);
            int first = next.getAndAdd(chunk.rows());
            IntStream.range(0, chunk.rows()).forEach(row -> type.check(vector, row, first + row));
        });
    }

    @Test
    void offersNoRowsAndAColumnWithNoType() {
        ColumnVector empty = new ColumnVector(new Column("x", SqlType.NULL));
        assertEquals("0 0", counts(new Batch(List.of(empty), 0)));
        empty.reserve(ROWS);
        assertEquals(ROWS + " 0", counts(new Batch(List.of(empty), ROWS)));
    }

    @Test
    void refusesValuesThatWouldChange() {
        Map.of(
                        "DECIMAL(4,1)",
                        new BigDecimal("1000"),
                        "DECIMAL(18,2)",
                        new BigDecimal("0.001"),
                        "DECIMAL(38,0)",
                        new BigDecimal("1e999999999"),
                        "DATE",
                        LocalDate.MAX,
                        "TIMESTAMP",
                        Instant.ofEpochSecond(0, 1),
                        "TIMESTAMP_NS",
                        Instant.ofEpochSecond(0, Long.MAX_VALUE),
                        "TIMESTAMPTZ_NS",
                        Instant.parse("2263-01-01T00:00:00Z"))
                .forEach((type, value) -> {
                    ColumnVector vector = new ColumnVector(new Column("x", new SqlType(type)));
                    vector.reserve(1);
                    assertThrows(ArithmeticException.class, () -> vector.set(0, value), type);
                    assertTrue(vector.isNull(0));
                });
    }

    @Test
    void aFailedWriteIsTakenOutOfItsJson() {
        QueryException failed = new QueryException(new SQLException("""
            Invalid Error: cannot finish: {"exception_type":"IO","exception_message":"Could not write \\"a\\\\b\\": disk full","errno":"28"} at commit"""));

        assertEquals("Could not write \"a\\b\": disk full", failed.getMessage());
        assertTrue(failed.isEnvironmental());
        assertEquals(
                "bad '{\"exception_'",
                new QueryException(new SQLException("Conversion Error: bad '{\"exception_'")).getMessage());
    }

    @Test
    void failsWhenALaterChunkOrTheSinkDoes() {
        List<Column> columns = List.of(new Column("i", SqlType.BIGINT));
        String failing = "SELECT if(i = 4000, error('late'), i) AS i FROM range(" + ROWS + ") t(i)";
        assertThrows(QueryException.class, () -> database.pull(failing, columns, chunk -> {}));
        RuntimeException own = new IllegalStateException();
        assertSame(
                own,
                assertThrows(
                        IllegalStateException.class,
                        () -> database.pull("SELECT 1::BIGINT AS i", columns, chunk -> {
                            throw own;
                        })));
    }

    private static void pull(Case type, Consumer<DataChunk> sink) {
        VectorCodec codec = VectorCodec.of(type.column().type());
        Column stored = new Column("stored", codec.storageType());
        database.pull(
                "SELECT " + stored.as(codec.encode(type.column(), TIMES)) + " FROM (SELECT "
                        + type.column().as(type.sql()) + " FROM range(" + ROWS + ") t(i))",
                List.of(stored),
                sink);
    }

    private static Batch batch(Case type) {
        long[] numbers = LongStream.range(0, ROWS).toArray();
        return new Batch(List.of(ColumnVector.ofWords(new Column("i", SqlType.BIGINT), numbers), type.vector()), ROWS);
    }

    /** The values are compared as text too, which tells the two zeros apart. */
    private static boolean checkOffered(Case type, Query offered, int rows) {
        String value = type.column().sql();
        assertEquals(type.column(), database.describe(offered.sql()).get(1));
        Query counts = offered.select("count(DISTINCT i), count(*) FILTER (" + value + " IS NOT DISTINCT FROM "
                + type.sql() + " AND " + value + "::VARCHAR IS NOT DISTINCT FROM (" + type.sql() + ")::VARCHAR)");
        assertEquals(
                List.of("" + rows, "" + rows),
                database.rows(counts.sql()).get(0).cells());
        return true;
    }

    private static String counts(Batch batch) {
        return database.offer(
                batch,
                offered -> database.rows(
                                offered.select("count(*) || ' ' || count(x)").sql())
                        .get(0)
                        .text(0));
    }
}
