package dev.millrace.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The bundle as a cluster runs it: through spark-submit, with its data in HDFS. */
@Timeout(300)
class SubmitTest extends ProjectTest {
    private static final String PIPELINE = """
            params: {root: .}
            code: [src/]
            tables:
              events: {read: "${root}/events.parquet", time: t, key: k}
              strips: {read: "${root}/strips.geojson"}
              training:
                from: events
                steps: [features: [total], label: {feature: total, lookahead: 1m}]
                write: ${root}/out/training.parquet
              located:
                from: events
                steps:
                  - locate: {in: strips, lon: lon, lat: lat, take: [strip]}
                  - map: {class: Scale, params: {factor: factor.txt}}
                write: {path: "${root}/out/located/", partition_by: [k]}
            features:
              total: {from: events, value: sum(x), window: 1m}
            """;

    @Test
    void featuresAndLocateResumeAfterTheDriverIsKilledAndGiveTheLocalRows(@TempDir Path disks)
            throws IOException, InterruptedException {
        writeProject();
        project.run();
        try (Hdfs hdfs = new Hdfs(disks)) {
            FileSystem files = hdfs.files();
            for (String input : List.of("events.parquet", "strips.geojson")) {
                files.moveFromLocalFile(
                        new org.apache.hadoop.fs.Path(project.path(input).toUri()), inHdfs(input));
            }
            // Only the driver has this, as only its machine might have Hadoop's files.
            project.file(
                    "conf/core-site.xml",
                    "<configuration><property><name>fs.defaultFS</name><value>" + hdfs.url()
                            + "</value></property></configuration>");

            Process driver = submit();
            while (driver.isAlive() && committed(files) < 12) {
                Thread.sleep(20);
            }
            List<ProcessHandle> executors = driver.descendants().toList();
            assertThat(driver.isAlive()).as("%s", project.lines("log")).isTrue();
            driver.destroyForcibly().waitFor();
            long kept = committed(files);
            assertThat(files.exists(inHdfs("out"))).isFalse();
            try {
                assertThat(submit().waitFor()).as("%s", project.lines("log")).isZero();
            } finally {
                executors.forEach(ProcessHandle::destroyForcibly);
            }

            String summary = project.lines("log").stream()
                    .filter(line -> line.startsWith("Done in"))
                    .findFirst()
                    .orElseThrow();
            // The last manifest may have been cut short.
            assertThat(Long.parseLong(summary.replaceAll(".* (\\d+) reused.*", "$1")))
                    .isBetween(kept - 3, kept);
            FileUtil.copy(files, inHdfs("out"), project.path("remote").toFile(), false, files.getConf());
        }
        for (String output : List.of("training.parquet", "located/*/*.parquet")) {
            assertThat(project.text("FROM 'remote/" + output + "' ORDER BY id"))
                    .hasSizeGreaterThan(40_000)
                    .isEqualTo(project.text("FROM 'out/" + output + "' ORDER BY id"));
        }
    }

    private void writeProject() {
        project.sql("COPY (SELECT i AS id, i % 3 AS k, make_timestamp(i * 1000000) AS t, (hash(i) % 100)::BIGINT AS x,"
                + " hash(i, 1) % 1100 / 100 AS lon, 0.5 AS lat FROM range(40960) r(i)) TO '"
                + project.path("events.parquet") + "' (ROW_GROUP_SIZE 4096)");
        String strips =
                IntStream.range(0, 10).mapToObj(i -> """
                        {"type": "Feature", "properties": {"strip": %1$d}, "geometry":
                          {"type": "Polygon", "coordinates": [[[%1$d, 0], [%2$d, 0], [%2$d, 1], [%1$d, 1], [%1$d, 0]]]}}
                        """.formatted(i, i + 1)).collect(Collectors.joining(","));
        project.file("strips.geojson", "{\"type\": \"FeatureCollection\", \"features\": [" + strips + "]}")
                .file("factor.txt", "3")
                .java("Scale", """
                        public class Scale implements RowMap {
                            private final long by;

                            public Scale(java.nio.file.Path factor) throws Exception {
                                by = Long.parseLong(java.nio.file.Files.readString(factor));
                            }

                            public Mapper declare(Columns columns) {
                                In.OfLong x = columns.readLong("x");
                                Out.OfLong scaled = columns.writeLong("scaled");
                                return () -> scaled.set(by * x.get());
                            }
                        }
                        """)
                .pipeline(PIPELINE);
    }

    private static org.apache.hadoop.fs.Path inHdfs(String name) {
        return new org.apache.hadoop.fs.Path("/project/" + name);
    }

    private static long committed(FileSystem files) throws IOException {
        org.apache.hadoop.fs.Path manifests = inHdfs("work/millrace-v1/manifests");
        return files.exists(manifests) ? files.listStatus(manifests).length : 0;
    }

    /** What bin/spark-submit does, with nothing of Millrace's on the class path. */
    private Process submit() throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(List.of(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                project.path("conf") + ":" + System.getenv("SPARK_HOME") + "/jars/*",
                "org.apache.spark.deploy.SparkSubmit",
                "--master=local-cluster[2,1,1024]",
                "--executor-memory=1g",
                "--conf=spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
                "--conf=spark.hadoop.millrace.lease.term=8s",
                System.getProperty("bundle"),
                "run",
                project.path("pipeline.yaml").toString(),
                "--engine=spark",
                "--block-rows=4096",
                "--set=root=hdfs:///project",
                "--work=hdfs:///project/work"));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(project.path("log").toFile())
                .start();
    }
}
