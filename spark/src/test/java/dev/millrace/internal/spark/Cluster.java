package dev.millrace.internal.spark;

import dev.millrace.testing.ProjectTest;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** Two executors in processes of their own, on loopback, for the engine to find as an application's own context. */
final class Cluster implements AutoCloseable {
    private final SparkContext context = new SparkContext(new SparkConf()
            .setMaster("local-cluster[2,1,1024]")
            .setAppName("Millrace's tests")
            .set("spark.executor.memory", "1g")
            .set("spark.executor.extraJavaOptions", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1")
            .set("spark.executor.extraClassPath", System.getProperty("bundle"))
            // The lambdas of core's tests, as spark-submit would send an application's.
            .set(
                    "spark.jars",
                    ProjectTest.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toString())
            .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.master.rest.enabled", "false"));

    SparkContext context() {
        return context;
    }

    /** The processes that this cluster has started. */
    List<ProcessHandle> executors() {
        return ProcessHandle.current()
                .children()
                .filter(process -> process.info().command().orElse("").endsWith("java"))
                .sorted(Comparator.comparingLong(ProcessHandle::pid))
                .toList();
    }

    @Override
    public void close() {
        context.stop();
    }
}
