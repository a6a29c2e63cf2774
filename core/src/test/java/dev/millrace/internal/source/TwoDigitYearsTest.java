package dev.millrace.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.Test;

public class TwoDigitYearsTest extends ProjectTest {
    private static final String TYPES = "types: {day: 'date(%d-%b-%y)'}";

    @Test
    void yearsFrom50To68NeedTheOptionEvenIfBadRowsAreRejected() {
        project.file("data.csv", "day\n01-JAN-49\n01-JAN-69\n")
                .parquet("data.parquet", "SELECT unnest(['01-JAN-49', '31-DEC-68']) AS day")
                .file("more.csv", "day\n01-JAN-49\n01-JAN-50\n")
                .file("parts/day=28-APR-55/a.csv", "k\n1\n");

        assertThat(project.reading("{path: more.csv, bad_rows: reject, " + TYPES + "}")
                        .failure())
                .contains("more.csv:3: the value '01-JAN-50' in the column 'day'", "first_year: 1950");
        assertThat(project.reading("{path: data.parquet, " + TYPES + "}").failure())
                .contains("data.parquet, row 2: the value '31-DEC-68'", "first_year");
        assertThat(project.reading("{path: parts, " + TYPES + "}").failure()).contains("'28-APR-55'", "first_year");
        project.reading("{path: data.csv, " + TYPES + "}").gives("day\n2049-01-01\n1969-01-01");
    }

    @Test
    void yearsFallInTheHundredFromTheFirst() {
        project.file("data.csv", "day\n01-JAN-29\n01-JAN-30\n29-FEB-00\n29-FEB-68\n31-DEC-99\n")
                .parquet("data.parquet", "FROM read_csv('" + project.path("data.csv") + "', all_varchar = true)");
        for (String file : new String[] {"data.csv", "data.parquet"}) {
            project.reading("{path: " + file + ", first_year: 1930, " + TYPES + "}")
                    .gives("day\n2029-01-01\n1930-01-01\n2000-02-29\n1968-02-29\n1999-12-31");
            project.reading("{path: " + file + ", first_year: 2000, " + TYPES + "}")
                    .gives("day\n2029-01-01\n2030-01-01\n2000-02-29\n2068-02-29\n2099-12-31");
        }
    }

    @Test
    void thereWasNo29FebruaryIn1900() {
        project.file("data.csv", "day\n29-FEB-00\n").reading("{path: data.csv, first_year: 1900, " + TYPES + "}");
        assertThat(project.failure()).contains("data.csv:2: the value '29-FEB-00'", "does not fit");
    }

    @Test
    void anOffsetDoesNotMoveAYearIntoAnotherCentury() {
        project.file("data.csv", "t\n491231 23:00 -05\n500101 01:00 +05\n")
                .reading("{path: data.csv, first_year: 1950, types: {t: 'timestamp(%y%m%d %H:%M %z)'}}")
                .gives("t\n2050-01-01T04:00:00Z\n1949-12-31T20:00:00Z");
    }

    @Test
    void theOptionIsChecked() {
        project.file("data.csv", "day\n01-JAN-29\n");
        assertThat(project.reading("{path: data.csv, first_year: 50, " + TYPES + "}")
                        .mistake())
                .contains("such as 1950, not '50'");
        assertThat(project.reading("{path: data.csv, first_year: 1950}").mistake())
                .contains("no type here has %y");
    }
}
