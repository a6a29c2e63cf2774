package dev.millrace.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On 3 November 2024, New York's clocks showed 01:00 to 01:59 at the offset -04, and then again at -05. */
public class RepeatedTimesTest extends ProjectTest {
    private static final String EARLIER = "2024-11-03T01:30:00-04:00";
    private static final String LATER = "2024-11-03T01:30:00-05:00";

    private Project pipeline(String choice, String table) {
        return project.pipeline(
                "timezone: America/New_York\n" + (choice.isEmpty() ? "" : "repeated_times: " + choice + "\n")
                        + "tables:\n  result: {" + table + ", write: out/result.csv}\n");
    }

    /** Each choice follows the other in one work folder, so a result that was cached for the wrong one would show. */
    private void failsUnlessSettled(String table, String fraction, String... says) {
        assertThat(pipeline("", table).failure())
                .contains(says)
                .contains("happened twice in America/New_York", "'repeated_times: earlier'")
                .doesNotContain("millrace", "Correct the", "1678");
        pipeline("earlier", table).gives("t\n" + EARLIER.replace(":00-", ":00" + fraction + "-"));
        pipeline("later", table).gives("t\n" + LATER.replace(":00-", ":00" + fraction + "-"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024-11-03 01:30              |                                 | ''
            2024-11-03T01:30:00.000000001 |                                 | .000000001
            3 Nov 2024 1:30 AM            |                                 | ''
            2024-11-03 01:30              | timestamp                       | ''
            03/11/24 01.30                | timestamp(%d/%m/%y %H.%M)       | ''
            20241103 0130 000000001       | timestamp(%Y%m%d %H%M %n)       | .000000001
            """)
    void inText(String value, String type, String fraction) {
        project.file("data.csv", "k,t\n1,\n\n2," + value + "\n");
        String types = type == null ? "" : ", types: {t: '" + type + "'}";
        failsUnlessSettled(
                "read: {path: data.csv" + types + "}, steps: [filter: k = 2, select: t]",
                fraction,
                "data.csv:4: the value '" + value + "' in the column 't'");
    }

    @Test
    void inJsonLines() {
        project.file("data.jsonl", "{\"t\": \"2024-11-03 01:30\"}\n");
        failsUnlessSettled("read: data.jsonl", "", "data.jsonl:1: the value '2024-11-03 01:30'");
    }

    @ParameterizedTest
    @CsvSource({"TIMESTAMP,''", "TIMESTAMP_MS,.001", "TIMESTAMP_NS,.000000001"})
    void inParquet(String type, String fraction) {
        project.parquet(
                "data.parquet",
                "SELECT unnest(['2024-01-01', '2024-11-03 01:30:00" + fraction + "', '2025-01-01'])::" + type
                        + " AS t");
        failsUnlessSettled(
                "read: data.parquet, steps: [filter: month(t) = 11]",
                fraction,
                "data.parquet, row 2: the value '2024-11-03 01:30");
    }

    @Test
    void inTextThatParquetHolds() {
        project.parquet("data.parquet", "SELECT '2024-11-03 01:30' AS t");
        failsUnlessSettled("read: {path: data.parquet, types: {t: timestamp}}", "", "data.parquet, row 1");
    }

    @Test
    void inTheNameOfAFolder() {
        project.file("data/t=2024-11-03 01%3A30/a.csv", "k\n1\n");
        failsUnlessSettled("read: data, steps: [select: t]", "", "the folder of data/t=", "'2024-11-03 01:30'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s::timestamptz",
                "try_cast(s as timestamptz)",
                "s::timestamp",
                "s::timestamp::timestamptz",
                "s::timestamp_ns::timestamptz",
                "strptime(s, '%Y-%m-%d %H:%M')",
                "coalesce(s::timestamp, u)",
                "make_timestamptz(2024, 11, 3, k, 30, 0)",
                "make_timestamptz(2024, 11, 3, k, 30, 0, z)",
                "timezone(z, s::timestamp)",
                "s::timestamp_ns at time zone z"
            })
    void inAnExpression(String expression) {
        project.file("data.csv", "k,s,z,u\n1,2024-11-03 01:30,America/New_York,2024-01-01T00:00:00Z\n");
        failsUnlessSettled(
                "read: {path: data.csv, types: {s: text}}, steps: [mutate: {t: \"" + expression + "\"}, select: t]",
                "",
                "01:30");
    }

    @Test
    void offsetsAndTheEdgesOfTheHourNeedNoOption() {
        project.file("data.csv", """
                t,words
                2024-11-03 00:59:59,2024-11-03 01:30
                2024-11-03 01:30:00-04,soon
                2024-11-03 01:30:00Z,
                2024-11-03 02:00,
                2024-03-10 02:30,
                """);
        String expected = """
                t
                2024-11-03T00:59:59-04:00
                2024-11-03T01:30:00-04:00
                2024-11-02T21:30:00-04:00
                2024-11-03T02:00:00-05:00
                2024-03-10T03:30:00-04:00""";
        pipeline("", "read: data.csv, steps: [select: t]").gives(expected);
        pipeline("earlier", "read: data.csv, steps: [select: t]").gives(expected);
    }

    @Test
    void itIsNoBadRowButABadRowHasNoSay() {
        String table =
                "read: {path: data.csv, types: {k: integer, t: timestamp}, bad_rows: reject}, steps: [select: k]";
        project.file("data.csv", "k,t\nx,2024-11-03 01:10\n1,2,3\n2,2024-11-03 01:20\n");
        assertThat(pipeline("", table).failure()).contains("data.csv:4: the value '2024-11-03 01:20'");

        project.file("data.csv", "k,t\nx,2024-11-03 01:10\n2,2024-11-03 03:20\n");
        pipeline("", table).gives("k\n2");
    }

    @Test
    void aTimeInThePipelineFollowsTheOptionButDoesNotNeedIt() {
        project.file("data.csv", "k,t\n1,2024-11-03T05:00:00Z\n2,2024-11-03T06:00:00Z\n");
        for (String instant :
                new String[] {"'2024-11-03 01:30'", "timestamp '2024-11-03 01:30'", "timestamptz '2024-11-03 01:30'"}) {
            String table = "read: data.csv, steps: [filter: \"t < " + instant + "\", select: k]";
            pipeline("", table).gives("k\n1\n2");
            pipeline("earlier", table).gives("k\n1");
        }
        String grid = "read: data.csv, time: t, until: '2024-11-03 01:30', steps: [grid: {every: 30m}, count]";
        pipeline("", grid).gives("n\n3");
        pipeline("earlier", grid).gives("n\n1");
    }

    /** The events are at 00:30, 01:30 and 02:30 on the clock, and the rows ask at 05:45, 06:45 and 07:45 in UTC. */
    @ParameterizedTest
    @ValueSource(strings = {"TIMESTAMP", "TIMESTAMP_NS"})
    void windowsOverLocalTimes(String type) {
        project.parquet(
                        "events.parquet",
                        "SELECT (TIMESTAMP '2024-11-03 00:30' + to_hours(i))::" + type
                                + " AS t, 1 << i AS x FROM range(3) r(i)")
                .file("asks.csv", "k,t\n1,2024-11-03T05:45:00Z\n2,2024-11-03T06:45:00Z\n3,2024-11-03T07:45:00Z\n");
        String yaml = """
                timezone: America/New_York
                repeated_times: %s
                tables:
                  events: {read: events.parquet, time: t}
                  result: {read: asks.csv, time: t, steps: [features: [f], select: [k, f]], write: out/result.csv}
                features:
                  f: {from: events, value: sum(x), window: 1h}
                """;
        project.pipeline(yaml.formatted("earlier")).gives("k,f\n1,2\n2,0\n3,4");
        project.pipeline(yaml.formatted("later")).gives("k,f\n1,0\n2,2\n3,4");
    }

    /** 02:30 was skipped, and stands for 07:30 in UTC. So the footer's greatest value, 03:10, is not the last event. */
    @Test
    void aSkippedTimeComesAfterThoseThatFollowIt() {
        project.parquet(
                        "events.parquet",
                        "SELECT unnest(['2024-03-10 01:00', '2024-03-10 02:30', '2024-03-10 03:10'])::TIMESTAMP AS t")
                .file("asks.csv", "t\n2024-03-10T07:35:00Z\n")
                .pipeline("""
                        timezone: America/New_York
                        tables:
                          events: {read: events.parquet, time: t}
                          result: {read: asks.csv, time: t, steps: [features: [f], select: f], write: out/result.csv}
                        features:
                          f: {from: events, value: count(*), window: 10m}
                        """)
                .gives("f\n1");
    }

    @Test
    void theChoiceIsChecked() {
        project.file("data.csv", "k\n1\n");
        assertThat(pipeline("first", "read: data.csv").mistake())
                .contains("'repeated_times' is earlier or later, not 'first'");
    }
}
