import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Each business's own values on local Spark, in the one query with a FILTER for each question that the benchmark writes. */
public final class SparkSql {
    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", "8")
                .getOrCreate();
        spark.read().parquet("transactions.parquet").createOrReplaceTempView("transactions");
        spark.sql(Files.readString(Path.of("one-query.sql"))).write().parquet("spark.parquet");
        spark.stop();
    }
}
