package dev.millrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.Table;
import dev.millrace.spark.Datasets;
import dev.millrace.testing.ProjectTest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class DatasetsTest extends ProjectTest {
    @Test
    void aDatasetHasTheRowsAndOutlivesItsInput() {
        project.file(
                "data.csv",
                "k,x,ts\na,1,2024-01-01T00:00:01.000001Z\nb,2,2024-01-01T00:00:02.000000001Z\na,3,2024-01-01T00:00:03Z\n");
        SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.datetime.java8API.enabled", "true")
                .config("spark.sql.warehouse.dir", project.path("warehouse").toString())
                .getOrCreate();
        try (Millrace millrace = project.millrace()
                .spark()
                .blockRows(1)
                .workFolder(project.path("work [1] 100%"))
                .open()) {
            Table data = millrace.read("data.csv");
            assertThatThrownBy(() -> Datasets.of(spark, data))
                    .hasMessageStartingWith("DatasetsTest.java:")
                    .hasMessageContaining("it has nanoseconds");

            Dataset<Row> totals = Datasets.of(
                    spark,
                    data.mutate("ts", "ts::timestamptz").groupBy("k").summarise("total", "sum(x)", "first", "min(ts)"));
            Dataset<Row> exact = Datasets.of(spark, data.filter("k = 'a'"));
            Dataset<Row> none = Datasets.of(spark, data.filter("false"));
            project.file("data.csv", "k\nz\n");
            data.collect();

            assertThat(totals.columns()).containsExactly("k", "total", "first");
            assertThat(totals.collectAsList())
                    .extracting(row -> row.get(0) + " " + row.get(1) + " " + row.getInstant(2))
                    .containsExactlyInAnyOrder("a 4 2024-01-01T00:00:01.000001Z", "b 2 2024-01-01T00:00:02Z");
            assertThat(exact.collectAsList())
                    .extracting(row -> row.getInstant(2).toString())
                    .containsExactlyInAnyOrder("2024-01-01T00:00:01.000001Z", "2024-01-01T00:00:03Z");
            assertThat(none.count()).isZero();
            assertThat(none.columns()).containsExactly("k", "x", "ts");
        } finally {
            spark.stop();
        }
    }
}
