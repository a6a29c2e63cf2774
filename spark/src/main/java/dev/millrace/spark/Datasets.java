package dev.millrace.spark;

import dev.millrace.Table;
import dev.millrace.internal.base.files.RemoteFileSystem;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Hands tables over to Spark SQL. */
public final class Datasets {
    private Datasets() {}

    /**
     * Computes a table now, and gives its rows without bringing them to the driver.
     *
     * <p>The dataset reads {@link Table#parquetFiles}. So it is valid until the table's Millrace is cleaned or closed,
     * whatever becomes of the input files, and its rows are in no particular order.
     */
    public static Dataset<Row> of(SparkSession spark, Table table) {
        return spark.read()
                .parquet(table.parquetFiles().stream().map(Datasets::address).toArray(String[]::new));
    }

    /** Spark would look on the cluster's default file system, and take the path for a glob. */
    private static String address(Path file) {
        return (RemoteFileSystem.has(file) ? "" : "file://") + file.toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
    }
}
