import org.apache.sedona.spark.SedonaContext;
import org.apache.spark.sql.SparkSession;

/** The locate workload as a broadcast spatial join on local Spark. A point on a shared border comes out twice. */
public final class Sedona {
    public static void main(String[] arguments) {
        SparkSession spark = SedonaContext.create(SedonaContext.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .getOrCreate());
        spark.read().parquet("points.parquet").createOrReplaceTempView("points");
        spark.read().parquet("counties.parquet").selectExpr("GEOID", "ST_GeomFromWKB(wkb) AS shape").createOrReplaceTempView("counties");
        spark.sql("""
                SELECT /*+ BROADCAST(counties) */ id, lon, lat, GEOID AS county
                FROM points LEFT JOIN counties ON ST_Covers(shape, ST_Point(lon, lat))""")
                .write()
                .parquet("sedona.parquet");
        spark.stop();
    }
}
