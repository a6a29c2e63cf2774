package dev.millrace.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3Test extends StoreTest {
    private static S3 server;
    private static FileSystem bucket;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, InterruptedException {
        server = new S3(folder);
        bucket = server.bucket("tests");
        server.settings().forEach((name, value) -> System.setProperty("spark.hadoop." + name, value));
    }

    @AfterAll
    static void stop() throws IOException {
        try (S3 stopping = server) {
            stopping.settings().keySet().forEach(name -> System.clearProperty("spark.hadoop." + name));
            bucket.close();
        }
    }

    @Override
    protected FileSystem files() {
        return bucket;
    }

    @Override
    protected boolean isWhole() throws IOException {
        return bucket.exists(at("out/result/_SUCCESS"));
    }

    @Test
    void aPartThatHasNotChangedIsNotSentAgain() throws IOException, InterruptedException {
        put("in/1.csv", "x\n1\n");
        pipeline("tables: {result: {read: '${root}/in/', write: '${root}/out/'}}")
                .run(1);
        FileStatus first = bucket.globStatus(at("out/part-*"))[0];

        // S3 keeps times to the second.
        Thread.sleep(1100);
        put("in/2.csv", "x\n2\n");
        project.run(1);

        assertThat(names("out")).hasSize(4).contains("_SUCCESS", "_millrace-manifest.json");
        assertThat(bucket.getFileStatus(first.getPath()).getModificationTime()).isEqualTo(first.getModificationTime());
    }

    @Test
    void aWrongKeyOrBucketIsOneMessageWithNoSecretInIt() {
        System.setProperty("spark.hadoop.fs.s3a.bucket.locked.secret.key", "the-wrong-key");
        try {
            assertThat(project.reading("s3a://locked/data.csv").failure())
                    .contains("cannot use s3a://locked/", "the credentials")
                    .doesNotContain("the-wrong-key", "\n");
        } finally {
            System.clearProperty("spark.hadoop.fs.s3a.bucket.locked.secret.key");
        }
        assertThat(project.reading("s3a://absent/data.csv").failure())
                .contains("cannot use s3a://absent/")
                .doesNotContain(S3.SECRET, "\n");
        assertThat(project.reading("'s3a://tests:open/sesame@tests/data.csv'").mistake())
                .contains("holds a password")
                .doesNotContain("sesame");
    }
}
