package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.LongRun;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Test;

class SubmitTest extends ProjectTest {
    /** What bin/spark-submit does, with nothing of Millrace's on the class path. */
    @Test
    void theBundleRunsThroughSparkSubmit() throws IOException, InterruptedException {
        LongRun.write(project);
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(List.of(
                "-cp",
                System.getenv("SPARK_HOME") + "/jars/*",
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "local-cluster[1,1,1024]",
                "--executor-memory",
                "1g",
                System.getProperty("bundle"),
                "run",
                project.path("pipeline.yaml").toString(),
                "--engine",
                "spark",
                "--block-rows",
                "50000"));

        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(project.path("log").toFile())
                .start();

        assertThat(process.waitFor()).as("%s", project.lines("log")).isZero();
        assertThat(project.lines("log")).anyMatch(line -> line.startsWith("result: 200,000 rows written"));
        LongRun.check(project);
    }
}
