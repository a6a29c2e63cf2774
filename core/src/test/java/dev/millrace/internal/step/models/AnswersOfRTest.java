package dev.millrace.internal.step.models;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every score, term and prediction of some models, against those that {@code expected.R} got from R and mgcv. */
public class AnswersOfRTest extends ProjectTest {
    /** Two searches for the smoothness stop at slightly different places. */
    private static final String TOLERANCE = "if(name IN ('smooth', 'additive'), 1e-3, 1e-8)";

    @Test
    void scoresTermsAndPredictionsAreThoseOfR() throws IOException {
        copy("cases", "data", "new", "scores", "terms", "predictions");
        project.pipeline("tables:\n  data: {read: data.csv}\n  new: {read: new.csv}\n"
                + project
                        .sql("SELECT name, model, coalesce('family: ' || family || ', ', ''), formula FROM 'cases.csv'")
                        .stream()
                        .map(row -> """
                                  %1$s:
                                    from: data
                                    steps: [group_by: g, fit: {model: %2$s, %3$sformula: "%4$s"}, mutate: {name: "'%1$s'"}]
                                    write: out/scores-%1$s.parquet
                                  %1$s_terms: {from: %1$s, steps: [coefficients], write: out/terms-%1$s.parquet}
                                  %1$s_predictions:
                                    from: new
                                    steps: [predict: {with: %1$s}, mutate: {name: "'%1$s'"}]
                                    write: out/predictions-%1$s.parquet
                                """.formatted(row.toArray()))
                        .collect(joining()));

        project.run(Project.DEFAULT);

        assertAgrees(
                "scores", "'out/scores-*'", "name, g", "n", "r2", "adj_r2", "sigma", "edf", "gcv", "deviance", "aic");
        assertAgrees(
                "scores", "(SELECT *, (model->>'$.smooths[0].sp')::DOUBLE AS sp FROM 'out/scores-*')", "name, g", "sp");
        assertAgrees("terms", "'out/terms-*'", "name, g, term", "estimate", "std_error", "p_value");
        assertAgrees("predictions", "'out/predictions-*'", "name, id", "fit", "se");
        assertThat(project.text("SELECT term FROM 'out/terms-crossed.parquet'"))
                .isEqualTo(project.text("SELECT term FROM 'terms.csv' WHERE name = 'crossed'"));
    }

    /** The file holds what the first release wrote. It must never be made again, as users' files will not be. */
    @Test
    void modelsOfVersion1StillOpen() throws IOException {
        copy("version-1", "new", "terms", "predictions");
        List<String> names = List.of("additive", "binomial", "collinear", "gamma", "levels", "poisson");
        project.pipeline(
                "tables:\n  old: {read: version-1.csv}\n  terms: {from: old, steps: [coefficients], write: out/terms.csv}\n"
                        + names.stream().map(name -> """
                                  %1$s: {from: old, steps: [filter: name = '%1$s']}
                                  %1$s_predictions:
                                    read: new.csv
                                    steps: [predict: {with: %1$s}, mutate: {name: "'%1$s'"}]
                                    write: out/predictions-%1$s.parquet
                                """.formatted(name)).collect(joining()));
        for (String file : List.of("terms", "predictions")) {
            project.sql("CREATE TABLE t AS FROM '%s.csv' SEMI JOIN 'version-1.csv' USING (name); COPY t TO '%s'"
                    .formatted(file, project.path(file + ".csv")));
        }

        project.run();

        assertAgrees("terms", "'out/terms.csv'", "name, g, term", "estimate", "std_error", "p_value");
        assertAgrees("predictions", "'out/predictions-*'", "name, id", "fit", "se");
    }

    private void copy(String... names) throws IOException {
        for (String name : names) {
            try (InputStream file = AnswersOfRTest.class.getResourceAsStream(name + ".csv")) {
                project.file(name + ".csv", file.readAllBytes());
            }
        }
    }

    private void assertAgrees(String expected, String actual, String keys, String... columns) {
        String both = "(SELECT *, 1 AS here FROM '%s.csv') r FULL JOIN (SELECT *, 1 AS here FROM %s) m USING (%s)"
                .formatted(expected, actual.replace("-*'", "-*.parquet'"), keys);
        assertThat(project.text("SELECT " + keys + " FROM " + both + " WHERE r.here IS NULL OR m.here IS NULL"))
                .as("rows of %s on one side only", expected)
                .isEmpty();
        // A p-value is compared by its logarithm, so that a tiny one must be right too.
        Stream.of(columns).forEach(column -> {
            String form = column.equals("p_value") ? "ln(%s.p_value)" : "%s." + column;
            assertThat(project.text("""
                            SELECT %1$s, %2$s, %3$s FROM %4$s
                            WHERE NOT coalesce(abs(%2$s - %3$s) <= %5$s * (abs(%2$s) + 0.1), %2$s IS NULL AND %3$s IS NULL)
                            """.formatted(keys, form.formatted("r"), form.formatted("m"), both, TOLERANCE)))
                    .as(column)
                    .isEmpty();
        });
    }
}
