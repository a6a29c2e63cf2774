package dev.millrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Insights;
import dev.millrace.Millrace;
import dev.millrace.Question;
import dev.millrace.Rows;
import dev.millrace.Table;
import dev.millrace.result.Progress;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Twelve shops are safe, and so are thirteen, but whoever got both could read off the thirteenth. */
class ReleasesTest extends ProjectTest {
    private static Table insights(Millrace millrace, int shops) {
        Table bills = millrace.table(
                        Rows.empty().with("shop", IntStream.range(0, shops).toArray()))
                .mutate("amount", "100 + shop");
        return bills.insights(
                "result",
                Insights.about("shop", bills.select("shop"))
                        .peers("all", List.of())
                        .ask("spend", Question.of("sum(amount)")));
    }

    @Test
    void theLedgerStaysWhereItIsWhenAPipelineFileIsUsed() {
        project.file("job/names.csv", "shop,name\n1,Ely\n").file("job/p.yaml", "tables: {names: {read: names.csv}}");
        try (Millrace millrace = project.millrace().open()) {
            Table names = millrace.load("job/p.yaml").table("names");

            assertThat(insights(millrace, 12).collect().size()).isEqualTo(12);
            assertThat(insights(millrace, 13)
                            .join(names, "shop")
                            .filter("shop = 12 or not carried_over")
                            .collect()
                            .size())
                    .isZero();
        }
        assertThat(project.path("job/releases")).doesNotExist();
    }

    @Test
    void aReleaseThatAnotherOvertakesIsRefused() {
        Progress overtaking = new Progress() {
            @Override
            public void stageFinished(String stage) {
                if (stage.endsWith(": privacy")) {
                    try (Millrace other = project.millrace().open()) {
                        assertThat(insights(other, 12).collect().size()).isEqualTo(12);
                    }
                }
            }
        };
        try (Millrace millrace = project.millrace().progress(overtaking).open()) {
            assertThatThrownBy(insights(millrace, 13)::collect).hasMessageContaining("has changed the ledger");
        }
        assertThat(project.filesIn("releases")).hasSize(1);
    }
}
