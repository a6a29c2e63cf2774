package dev.millrace.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.PartitionCase;
import dev.millrace.testing.ProjectTest;
import java.util.Comparator;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class SparkReadsPartitionsTest extends ProjectTest {
    private static SparkSession spark;

    @BeforeAll
    static void start() {
        spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.datetime.java8API.enabled", "true")
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @ParameterizedTest
    @FieldSource("dev.millrace.testing.PartitionCase#ALL")
    void asTheyWereMeant(PartitionCase written) {
        written.in(project).run();

        assertThat(spark.read().parquet(project.path("out").toString()).collectAsList().stream()
                        .sorted(Comparator.comparingInt((Row row) -> row.getInt(row.fieldIndex("i"))))
                        .map(row -> Objects.toString(row.get(row.fieldIndex(written.column())), null)))
                .containsExactlyElementsOf(written.values());
    }
}
