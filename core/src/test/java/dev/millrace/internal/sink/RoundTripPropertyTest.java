package dev.millrace.internal.sink;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Writes random tables of every type, and reads them back. Each value starts as text, and a DuckDB of the test's own casts both
 * that and what came back to the column's type. Text formats get the remedies that the manual lists.
 */
class RoundTripPropertyTest extends ProjectTest {
    private static final int ROWS = 12;

    /** @param declared the type to declare when it is read from text, or the empty string */
    private record Kind(String type, String declared, Function<Random, Object> value) {
        boolean isNested() {
            return type.matches(".*]|STRUCT.*|MAP.*");
        }

        boolean namesFolders() {
            return !isNested() && !type.equals("BLOB") && !type.equals("GEOMETRY");
        }
    }

    private static final List<Kind> KINDS = List.of(
            new Kind("BOOLEAN", "", Random::nextBoolean),
            new Kind("TINYINT", "", random -> (byte) random.nextInt()),
            new Kind("SMALLINT", "", random -> (short) random.nextInt()),
            new Kind("INTEGER", "", Random::nextInt),
            new Kind("BIGINT", "", random -> pick(random, random.nextLong(), Long.MIN_VALUE, Long.MAX_VALUE)),
            new Kind("UINTEGER", "", random -> new BigInteger(32, random)),
            new Kind("UBIGINT", "", random -> new BigInteger(64, random)),
            new Kind("HUGEINT", "", random -> new BigInteger(120, random).negate()),
            new Kind("FLOAT", "", random -> pick(random, random.nextFloat(), Float.NaN, Float.MAX_VALUE)),
            new Kind("DOUBLE", "", RoundTripPropertyTest::real),
            new Kind("DECIMAL(9,3)", "decimal(9,3)", random -> BigDecimal.valueOf(random.nextInt(99_999_999), 3)),
            new Kind("DECIMAL(38,9)", "decimal(38,9)", random -> new BigDecimal(new BigInteger(120, random), 9)),
            new Kind("VARCHAR", "text", RoundTripPropertyTest::text),
            new Kind("ENUM('low', 'it''s (high')", "", random -> pick(random, "low", "it's (high")),
            new Kind("UUID", "", random -> new UUID(random.nextLong(), random.nextLong())),
            new Kind("BLOB", "", random -> "\\x%02X\\x00a".formatted(random.nextInt(256))),
            new Kind("BIT", "text", random -> "0" + Integer.toBinaryString(random.nextInt(99))),
            new Kind("DATE", "", random -> LocalDate.ofEpochDay(random.nextInt(-200_000, 200_000))),
            new Kind("TIME", "", random -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000)),
            new Kind("TIMESTAMP", "", random -> instant(random, 1000)),
            new Kind("TIMESTAMP_NS", "", random -> instant(random, 1)),
            new Kind("TIMESTAMP WITH TIME ZONE", "", random -> instant(random, 1000)),
            new Kind("TIMESTAMPTZ_NS", "", random -> instant(random, 1)),
            new Kind("INTERVAL", "", random -> random.nextInt(30) + " months " + random.nextInt() + " microseconds"),
            new Kind("GEOMETRY", "", random -> "POINT (" + random.nextInt(180) + " " + random.nextDouble() + ")"),
            new Kind(
                    "DOUBLE[]", "", random -> pick(random, "[]", "[" + real(random) + ", NULL, " + real(random) + "]")),
            new Kind(
                    "STRUCT(\"a b\" DOUBLE, c DATE[])", "", random -> "{'a b': " + real(random) + ", c: [2024-01-31]}"),
            new Kind("MAP(VARCHAR, DOUBLE)", "", random -> "{NaN=" + real(random) + "}"));

    private static Object pick(Random random, Object... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Object real(Random random) {
        return pick(random, Double.longBitsToDouble(random.nextLong()), random.nextGaussian(), "NaN", "inf", "-inf");
    }

    private static String text(Random random) {
        Object[] pieces = {
            "a", "A", "ü", "🙂", " ", ",", ";", "\"", "'", "\\", "\n", "\t", "/", "%", "=", "07", "NA", "NaN"
        };
        return IntStream.rangeClosed(0, random.nextInt(4))
                .mapToObj(i -> pick(random, pieces).toString())
                .collect(joining());
    }

    private static Instant instant(Random random, long nanosInTick) {
        return Instant.EPOCH.plusNanos(random.nextLong() / 2 / nanosInTick * nanosInTick);
    }

    static Stream<Arguments> cases() {
        return LongStream.range(0, Long.getLong("seeds", 4))
                .boxed()
                .flatMap(seed -> Stream.of("r.parquet", "r/", "partitioned/", "r.csv", "r.csv.gz", "r.jsonl")
                        .map(path -> Arguments.of(seed, path)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void whatIsWrittenReadsBackTheSame(long seed, String path) {
        Random random = new Random(new Random(seed).nextLong());
        List<Kind> kinds = new ArrayList<>(KINDS);
        Collections.shuffle(kinds, random);
        project.parquet("texts.parquet", randomTexts(kinds, random))
                // The one type that must come from a file, to be kept whatever its size.
                .file("wide.csv", "id,wide\n0,123456789012345678901234567890\n");
        String partitions = IntStream.range(0, kinds.size())
                .filter(i -> kinds.get(i).namesFolders())
                .limit(path.equals("partitioned/") ? 12 : 0)
                .mapToObj(i -> "c" + i)
                .collect(joining(", "));
        project.pipeline("""
                tables:
                  wide: {read: wide.csv}
                  result:
                    read: texts.parquet
                    steps: [join: {with: wide, by: id, how: left}, drop: [wide], mutate: {%s}]
                    write: {path: %s%s}
                """.formatted(
                                each(
                                        kinds,
                                        (name, kind) -> name + ": \""
                                                + (name + "::" + kind.type()).replace("\"", "\\\"") + "\""),
                                path,
                                partitions.isEmpty() ? "" : ", partition_by: [" + partitions + "]"))
                .run(random.nextBoolean() ? Project.DEFAULT : 5);

        boolean isText = path.matches(".*(csv|jsonl).*");
        String types = each(
                kinds,
                (name, kind) -> isText && !kind.declared().isEmpty() ? name + ": '" + kind.declared() + "'" : "");
        project.pipeline("tables: {back: {read: {path: " + path + ", types: {" + types + "}}, write: back.parquet}}")
                .run();

        String json = path.endsWith("jsonl") ? "::JSON" : "";
        assertThat(project.sql("SELECT id, "
                        + each(kinds, (name, kind) -> shown(name + (kind.isNested() ? json : ""), kind))
                        + " FROM 'back.parquet' ORDER BY id"))
                .hasSize(ROWS)
                .isEqualTo(project.sql("SELECT id, " + each(kinds, RoundTripPropertyTest::shown)
                        + " FROM 'texts.parquet' ORDER BY id"));
        if (path.endsWith("/")) {
            try (PipelineRunner runner = project.open(Project.DEFAULT)) {
                assertThat(runner.columns("back").stream()
                                .skip(1)
                                .map(column -> column.type().name()))
                        .containsExactlyElementsOf(
                                kinds.stream().map(Kind::type).toList());
            }
        }
    }

    private static String shown(String sql, Kind kind) {
        return sql + "::" + kind.type() + "::VARCHAR";
    }

    /** The first row has no null, and the second has nothing else. */
    private static String randomTexts(List<Kind> kinds, Random random) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> "(" + row + ", "
                        + each(
                                kinds,
                                (name, kind) -> row == 1 || (row > 1 && random.nextInt(6) == 0)
                                        ? "NULL"
                                        : "'"
                                                + kind.value()
                                                        .apply(random)
                                                        .toString()
                                                        .replace("'", "''") + "'")
                        + ")")
                .collect(joining(", ", "FROM (VALUES ", ") v(id, " + each(kinds, (name, kind) -> name) + ")"));
    }

    /** Some text for each column, with commas between those that are not empty. */
    private static String each(List<Kind> kinds, BiFunction<String, Kind, String> text) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> text.apply("c" + i, kinds.get(i)))
                .filter(item -> !item.isEmpty())
                .collect(joining(", "));
    }
}
