package dev.millrace.internal.hadoop;

import dev.millrace.internal.base.files.RemoteFileSystem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.OptionConverters;

/** Opens each file system once a process, with the configuration and credentials that Spark itself would use. */
public final class HadoopFileSystems implements RemoteFileSystem.Provider {
    private static final Map<List<String>, HadoopNioFileSystem> OPEN = new ConcurrentHashMap<>();

    private static volatile @Nullable Configuration driverConfiguration;

    @Override
    public Path path(String scheme, String authority, String path) {
        return OPEN.computeIfAbsent(
                        List.of(scheme, authority),
                        unused -> HadoopNioFileSystem.open(scheme, authority, configuration()))
                .getPath(path);
    }

    public static boolean isAnyOpen() {
        return !OPEN.isEmpty();
    }

    /** For an executor, whose machine may have none of the driver's configuration files. */
    public static void configureAs(Configuration driver) {
        driverConfiguration = driver;
    }

    private static Configuration configuration() {
        return OptionConverters.toJava(SparkContext$.MODULE$.getActive())
                .map(SparkContext::hadoopConfiguration)
                .or(() -> Optional.ofNullable(driverConfiguration))
                .orElseGet(() -> SparkHadoopUtil.get().newConfiguration(new SparkConf()));
    }
}
