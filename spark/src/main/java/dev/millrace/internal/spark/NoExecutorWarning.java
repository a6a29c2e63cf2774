package dev.millrace.internal.spark;

import dev.millrace.internal.base.text.Words;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** Says why a run is waiting, when it has no executor. Spark waits for ever, and tells only its log, which is hidden. */
final class NoExecutorWarning {
    private final SparkConf conf;
    private final AtomicBoolean isReported = new AtomicBoolean();

    NoExecutorWarning(SparkConf conf) {
        this.conf = conf;
    }

    /** How long a stage waits for a result before it checks that there are executors. */
    long timeoutMillis() {
        return conf.getTimeAsMs("spark.starvation.timeout", "15s");
    }

    /** Warns once for each period with no executor, however many stages are waiting. */
    void check(SparkContext context) {
        // The driver is listed too.
        if (context.isLocal() || context.statusTracker().getExecutorInfos().length > 1) {
            isReported.set(false);
        } else if (!isReported.getAndSet(true)) {
            System.err.println(
                    "Waiting for an executor from " + context.master() + ". Probably no worker has "
                            + Words.count(conf.getInt("spark.executor.cores", 1), "core") + " and "
                            + conf.get("spark.executor.memory")
                            + " of memory free: lower --memory, add a worker, or end another application."
                            + " If the master lists executors that fail, check that they can reach this machine, and have its Java and Spark.");
        }
    }
}
