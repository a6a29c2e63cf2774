package dev.millrace.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.session.ReportFile;
import dev.millrace.result.Progress;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Expected figures were worked out by hand, or come from DuckDB's own {@code corr}. */
public class FeatureProfilesTest extends ProjectTest {
    private FeatureProfiles profiles(long blockRows) {
        project.commands(blockRows).run(Progress.SILENT, List.of(), () -> {});
        List<TableReport> tables = new ArrayList<>();
        project.commands(blockRows).report(Progress.SILENT, note -> {}, project.path("page.html"), report -> {
            tables.addAll(report.tables());
            return ReportFile.MARKER;
        });
        assertThat(tables).extracting(TableReport::gap).allMatch(gap -> gap.isEmpty());
        return tables.get(tables.size() - 1).figures().profiles;
    }

    private void training(String events, String steps, String features) {
        project.parquet("e.parquet", events).pipeline("""
                tables:
                  events: {read: e.parquet, time: t, until: 2030-01-01}
                  rows: {from: events, steps: [features: {use: all, prefix: f_}]}
                  result: {from: rows, steps: [%s], write: out/result.parquet}
                features:
                """.formatted(steps) + features.indent(2));
    }

    @Test
    void everyKindOfFeatureAndLabel() {
        training(
                """
                SELECT TIMESTAMP '2024-01-01' + to_days(i::INT) AS t, i, [1, 2, 3, 4, 'nan'::DOUBLE, NULL][i + 1] AS x,
                  ['a', 'a', 'it''s', 'it''s', 'a', 'new'][i + 1] AS kind, [1, 3, 2, 6, 2, 4][i + 1] AS y FROM range(6) r(i)""",
                "label: {value: y, lookahead: 1h}, label: {value: kind, lookahead: 1h, as: named}, split: {test: 2024-01-05}",
                """
                far: {from: events, value: x + 1e12, inclusive: true}
                kind: {from: events, value: kind, inclusive: true}
                same: {from: events, value: 0.1 + 0 * i, inclusive: true}
                late: {from: events, value: i > 2, inclusive: true}
                items: {from: events, value: range(y), inclusive: true}
                seen: {from: events, value: max(t)}
                """);
        for (long blockRows : new long[] {Project.DEFAULT, 2}) {
            FeatureProfiles all = profiles(blockRows);
            assertThat(all.labels()).containsExactly("label", "named");
            List<FeatureProfiles.Profile> features = all.features();
            // Sxy = 7, Sxx = 5 and Syy = 14, of which 4 of Sxx lie between the two kinds.
            assertThat(features.get(0).correlations().get(0).value()).isCloseTo(7 / Math.sqrt(70), within(1e-12));
            assertThat(features.get(0).correlations().get(1).value()).isCloseTo(Math.sqrt(0.8), within(1e-12));
            assertThat(features.get(0).bins())
                    .endsWith(new FeatureProfiles.Bin("NaN", 0, 1), new FeatureProfiles.Bin("null", 0, 1));

            // The kinds' means are 2, 4 and 4, about a mean of 3, and Syy = 16.
            FeatureProfiles.Profile kind = features.get(1);
            assertThat(kind.correlations().get(0).value()).isCloseTo(Math.sqrt(6.0 / 16), within(1e-12));
            assertThat(kind.correlations().get(1).value()).isCloseTo(1, within(1e-12));
            assertThat(kind.bins())
                    .extracting(FeatureProfiles.Bin::name, FeatureProfiles.Bin::train, FeatureProfiles.Bin::test)
                    .containsExactly(tuple("'a'", 2L, 1L), tuple("'it's'", 2L, 0L), tuple("other", 0L, 1L));
            assertThat(kind.psi()).isCloseTo(2 * 0.4999 * Math.log(5000), within(1e-9));

            assertThat(features.get(2).correlations()).allMatch(one -> one.value() == null);
            assertThat(features.get(2).psi()).isZero();
            assertThat(features.get(3).psi()).isCloseTo(0.7499 * Math.log(7500) + 0.75 * Math.log(4), within(1e-9));
            assertThat(features.get(4).correlations().get(0).value()).isCloseTo(1, within(1e-12));
            assertThat(features.get(5).bins())
                    .containsExactly(new FeatureProfiles.Bin("not null", 3, 2), new FeatureProfiles.Bin("null", 1, 0));
        }
    }

    @Test
    void moreRowsThanTheSampleGiveTheSameBinsAtAnyBlockSize() {
        training(
                "SELECT TIMESTAMP '2024-01-01' + to_minutes(i) AS t, hash(i) % 1000 + i / 50 AS x FROM range(30000) r(i)",
                "label: {value: x, lookahead: 1s}", "mean: {from: events, value: max(x), window: 5m}");
        List<FeatureProfiles.Profile> both = Lists.map(
                List.of(Project.DEFAULT, 7000L),
                blockRows -> profiles(blockRows).features().get(0));
        double expected = Double.parseDouble(project.text("SELECT corr(f_mean, label) FROM 'out/result.parquet'")
                .get(0));
        for (FeatureProfiles.Profile profile : both) {
            assertThat(profile.correlations().get(0).value()).isCloseTo(expected, within(1e-10));
            assertThat(profile.psi()).isNull();
            assertThat(profile.bins()).isEqualTo(both.get(0).bins()).hasSize(11);
            assertThat(profile.bins().subList(0, 10)).allMatch(bin -> Math.abs(bin.train() - 3000) < 300);
        }
    }

    /** All nine deciles of train are 1. */
    @Test
    void aFallBelowTheUsualValueIsSeenAndColumnsAreFollowedToTheirNewNamesAndTypes() {
        training(
                """
                SELECT TIMESTAMP '2024-01-01' + to_days(i::INT) AS t, (i NOT IN (0, 20, 21))::INT AS x FROM range(24) r(i)""",
                "label: {value: x, lookahead: 1h}, mutate: {label: label = 0}, rename: {failed: label, ok: f_x},"
                        + " split: {test: 2024-01-21}",
                "x: {from: events, value: x, inclusive: true}");

        FeatureProfiles all = profiles(Project.DEFAULT);

        assertThat(all.labels()).containsExactly("failed");
        FeatureProfiles.Profile ok = all.features().get(0);
        assertThat(ok.column()).isEqualTo("ok");
        assertThat(ok.correlations().get(0).value()).isCloseTo(-1, within(1e-12));
        assertThat(ok.bins())
                .containsExactly(new FeatureProfiles.Bin("under 1.0", 1, 2), new FeatureProfiles.Bin("1.0", 19, 2));
        assertThat(ok.psi()).isCloseTo(0.45 * Math.log(10) + 0.45 * Math.log(1.9), within(1e-12));
    }

    @Test
    void rowsThatAreEqualAfterASelectAreSampledApart() {
        training(
                "SELECT TIMESTAMP '2024-01-01' + to_minutes(i) AS t, i % 4 AS x FROM range(44000) r(i)",
                "label: {value: x, lookahead: 1s}, select: [f_x, label]",
                "x: {from: events, value: x, inclusive: true}");

        assertThat(profiles(Project.DEFAULT).features().get(0).bins())
                .extracting(FeatureProfiles.Bin::train)
                .containsExactly(11000L, 11000L, 11000L, 11000L);
    }

    @Test
    void aSplitWithNoLabelAndNoRows() {
        training("SELECT TIMESTAMP '2024-01-01' AS t, 'a' AS x", "filter: x = 'b', split: {test: 2024-01-05}", """
                n: {from: events, value: count(*)}
                x: {from: events, value: x}
                """);
        assertThat(profiles(Project.DEFAULT).features())
                .hasSize(2)
                .allMatch(feature -> feature.bins().isEmpty() && feature.psi() == null);
    }
}
