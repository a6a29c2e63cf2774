package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.Storage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code report} finds the last run without its options. */
class ReportOptionsTest {
    private static final String UNCHANGED = "\"changes\":[]";

    @TempDir
    Path folder;

    private final StringWriter messages = new StringWriter();

    @BeforeEach
    void writeProject() throws IOException {
        System.setProperty(
                LastWorkFolder.CACHE_PROPERTY, folder.resolve("cache").toString());
        Files.writeString(folder.resolve("data.csv"), "x\n1\n2\n3\n4\n5\n");
        pipeline("tables: {t: {read: data.csv, steps: [{filter: 'x > ${least}'}], write: t.csv}}");
    }

    @AfterEach
    void forgetCache() {
        System.clearProperty(LastWorkFolder.CACHE_PROPERTY);
    }

    private void pipeline(String text) throws IOException {
        Files.writeString(folder.resolve("pipeline.yaml"), text);
    }

    private int millrace(String command, String... options) {
        messages.getBuffer().setLength(0);
        return Main.execute(
                Stream.concat(Stream.of(command, folder.resolve("pipeline.yaml").toString()), Stream.of(options))
                        .toArray(String[]::new),
                new PrintWriter(messages),
                new PrintWriter(messages));
    }

    private String report(String... options) throws IOException {
        assertThat(millrace("report", options)).as("%s", messages).isZero();
        return Files.readString(folder.resolve("pipeline.report.html"));
    }

    private void assertNoFileHolds(String... secrets) throws IOException {
        for (Path file : DurableFiles.filesBelow(folder)) {
            assertThat(Files.readString(file, ISO_8859_1)).as("%s", file).doesNotContain(secrets);
        }
    }

    @Test
    void parametersAndBlockSizesAreThoseOfTheRun() throws IOException {
        assertThat(millrace("run", "--set", "least=2", "--block-rows", "2")).isZero();

        assertThat(report()).contains(UNCHANGED, "\"preview\":[[\"3\"],[\"4\"],[\"5\"]]");
        assertThat(messages.toString())
                .contains("Using the last run's --set least=2", "Using the last run's --block-rows 2");
    }

    @Test
    void aParameterThatIsGivenWinsAndOneThatIsGoneIsNoMistake() throws IOException {
        millrace("run", "--set", "least=2");
        assertThat(report("--set", "least=3")).doesNotContain(UNCHANGED);

        pipeline("tables: {t: {read: data.csv, steps: [{filter: 'x > 2'}], write: t.csv}}");
        assertThat(report()).contains(UNCHANGED);
    }

    @Test
    void aBlockSizeThatIsGivenWins() throws IOException {
        millrace("run", "--set", "least=2", "--block-rows", "2");

        assertThat(report("--block-rows", "2")).contains(UNCHANGED);
        assertThat(report("--block-rows", "100")).doesNotContain(UNCHANGED);
        assertThat(messages.toString()).doesNotContain("--block-rows");
    }

    @Test
    void aParameterThatIsGivenMustExistEvenIfTheLastRunHadIt() throws IOException {
        millrace("run", "--set", "least=2");
        pipeline("tables: {t: {read: data.csv, write: t.csv}}");

        assertThat(millrace("report", "--set", "least=3")).isEqualTo(2);
        assertThat(messages.toString()).contains("--set least: the pipeline has no such parameter");
    }

    @Test
    void aRunThatNeverStartsLeavesTheWorkFolderOfTheLastOne() throws IOException {
        millrace(
                "run", "--set", "least=4", "--work", folder.resolve("elsewhere").toString());
        assertThat(millrace("run", "--block-rows", "0")).isEqualTo(2);

        assertThat(report()).contains("\"preview\":[[\"5\"]]");
    }

    @Test
    void parametersWithTheUsualNamesOfSecretsAreNeverStored() throws IOException {
        pipeline("""
                params: {pwd: "", apiKey: "", credentials: ""}
                tables: {t: {read: data.csv, write: t.csv}}
                """);
        assertThat(millrace("run", "--set=pwd=hunter2", "--set=apiKey=hunter3", "--set=credentials=hunter4"))
                .isZero();

        assertNoFileHolds("hunter");
    }

    @Test
    void aSecretInAMessageIsNotStoredWithTheFailure() throws IOException {
        pipeline("tables: {t: {read: 'data.csv.${token}.csv', write: t.csv}}");
        assertThat(millrace("run", "--set=token=hunter2")).isNotZero();

        assertNoFileHolds("hunter2");
    }

    @Test
    void theWorkFolderIsThatOfTheLastRunWhileItExists() throws IOException {
        Path work = folder.resolve("elsewhere");
        millrace("run", "--set", "least=4", "--work", work.toString());
        assertThat(report()).contains(UNCHANGED, "\"preview\":[[\"5\"]]");
        assertThat(folder.resolve(".millrace")).doesNotExist();

        millrace("run", "--set", "least=3");
        assertThat(report()).contains("\"preview\":[[\"4\"],[\"5\"]]");
        assertThat(report("--work", work.toString())).contains("\"preview\":[[\"5\"]]");

        millrace("run", "--set", "least=4", "--work", work.toString());
        new DurableFiles(Storage.LOCAL).delete(work);
        assertThat(report()).contains("\"preview\":[[\"4\"],[\"5\"]]");
        assertThat(work).doesNotExist();
    }

    @Test
    void secretsAreNeverStored() throws IOException {
        String fromEnvironment = System.getenv("MILLRACE_TEST_SALT");
        pipeline("""
                params: {inner: "", outer: "x${inner}", api_token: "", link: "", pepper: "", day: ""}
                tables:
                  t: {read: data.csv, write: t.csv}
                  u: {from: t, write: {jdbc: "jdbc:postgresql://127.0.0.1/shop", password: "${outer}", table: u}}
                """);
        int exit = millrace(
                "run",
                "t",
                "--set=inner=hunter2",
                "--set=api_token=hunter3",
                "--set=link=https://ann:hunter4@example.org/",
                "--set=pepper=" + fromEnvironment,
                "--set=day=monday");
        assertThat(exit).as("%s", messages).isZero();

        report();
        assertThat(messages.toString()).contains("--set day=monday", "--set inner was not stored");
        assertNoFileHolds("hunter", fromEnvironment);
    }

    @Test
    void noValueIsStoredFromAPipelineWithAMistake() throws IOException {
        pipeline("""
                params: {p: ""}
                tables: {t: {read: data.csv, write: {jdbc: "jdbc:postgresql://127.0.0.1/shop", pasword: "${p}", table: u}}}
                """);
        assertThat(millrace("run", "--set", "p=hunter2")).isEqualTo(2);

        assertNoFileHolds("hunter2");
    }
}
