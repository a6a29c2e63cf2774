package dev.millrace.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.Table;
import dev.millrace.client.LambdasTest;
import dev.millrace.client.RowsTest;
import dev.millrace.internal.aggregate.StatisticsTest;
import dev.millrace.internal.audit.LeakageAuditTest;
import dev.millrace.internal.audit.LiveAuditTest;
import dev.millrace.internal.base.parquet.ParquetExcerptTest;
import dev.millrace.internal.database.RoundTripTest;
import dev.millrace.internal.geo.PointFunctionsTest;
import dev.millrace.internal.report.FeatureProfilesTest;
import dev.millrace.internal.report.FiguresTest;
import dev.millrace.internal.score.ScoreTest;
import dev.millrace.internal.score.StalenessTest;
import dev.millrace.internal.session.IncrementalTest;
import dev.millrace.internal.session.ReuseTest;
import dev.millrace.internal.sink.PartitionColumnsTest;
import dev.millrace.internal.sink.SpliceTest;
import dev.millrace.internal.sink.WorkbookOutputTest;
import dev.millrace.internal.sink.WritingTest;
import dev.millrace.internal.sink.format.MapOutputsTest;
import dev.millrace.internal.source.FormatsTest;
import dev.millrace.internal.source.NumbersInTextTest;
import dev.millrace.internal.source.ParquetTest;
import dev.millrace.internal.source.ReadingTest;
import dev.millrace.internal.source.RepeatedTimesTest;
import dev.millrace.internal.source.ShapesTest;
import dev.millrace.internal.source.TableInTextTest;
import dev.millrace.internal.source.TwoDigitYearsTest;
import dev.millrace.internal.source.csv.CsvRangesTest;
import dev.millrace.internal.source.format.RejectedRowsTest;
import dev.millrace.internal.source.format.SmallFileBatchesTest;
import dev.millrace.internal.source.json.JsonRowsTest;
import dev.millrace.internal.source.table.MissingColumnsTest;
import dev.millrace.internal.step.features.AggregatorTest;
import dev.millrace.internal.step.features.BarrierLabelsTest;
import dev.millrace.internal.step.features.DailyPropertyTest;
import dev.millrace.internal.step.features.FeatureListsTest;
import dev.millrace.internal.step.features.FeaturePropertyTest;
import dev.millrace.internal.step.features.FeaturesTest;
import dev.millrace.internal.step.features.LabelsTest;
import dev.millrace.internal.step.features.LastEventsPropertyTest;
import dev.millrace.internal.step.features.LastEventsTest;
import dev.millrace.internal.step.features.ListAggregatesTest;
import dev.millrace.internal.step.features.MarginsPropertyTest;
import dev.millrace.internal.step.features.SketchesTest;
import dev.millrace.internal.step.features.TilesTest;
import dev.millrace.internal.step.features.TrainingSetTest;
import dev.millrace.internal.step.features.TypedAggregatorTest;
import dev.millrace.internal.step.features.WindowPiecesPropertyTest;
import dev.millrace.internal.step.features.WindowPiecesTest;
import dev.millrace.internal.step.groups.DoTest;
import dev.millrace.internal.step.insights.InsightsPropertyTest;
import dev.millrace.internal.step.insights.InsightsStepTest;
import dev.millrace.internal.step.insights.QuestionsTest;
import dev.millrace.internal.step.insights.SubjectValuesTest;
import dev.millrace.internal.step.locate.LocateStepTest;
import dev.millrace.internal.step.locate.LongEdgesTest;
import dev.millrace.internal.step.locate.NearStepTest;
import dev.millrace.internal.step.locate.TakeColumnsTest;
import dev.millrace.internal.step.map.MapTest;
import dev.millrace.internal.step.models.AnswersOfRTest;
import dev.millrace.internal.step.models.ModelsTest;
import dev.millrace.internal.step.stream.LateEventsTest;
import dev.millrace.internal.step.stream.StreamTest;
import dev.millrace.internal.step.stream.bars.BarsTest;
import dev.millrace.internal.step.stream.book.LateUpdatesTest;
import dev.millrace.internal.step.stream.book.OrderBookStreamTest;
import dev.millrace.internal.step.verbs.CombiningTest;
import dev.millrace.internal.step.verbs.ExactKeysTest;
import dev.millrace.internal.step.verbs.JoinOnTest;
import dev.millrace.internal.step.verbs.KeptOrderTest;
import dev.millrace.internal.step.verbs.ReshapingTest;
import dev.millrace.internal.step.verbs.TableOrderTest;
import dev.millrace.internal.step.verbs.UnusedColumnsTest;
import dev.millrace.internal.step.verbs.VerbsPropertyTest;
import dev.millrace.internal.step.verbs.VerbsTest;
import dev.millrace.internal.udf.code.CodeTest;
import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The pipeline cases of the local engine, again on executors. */
class CasesOnSparkTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = new Cluster();
        System.setProperty(ProjectTest.ENGINE, "spark");
    }

    @AfterAll
    static void stop() {
        System.clearProperty(ProjectTest.ENGINE);

        assertThat(cluster.context().dagScheduler().numTotalJobs())
                .as("the stages that ran on executors")
                .isGreaterThan(500);
        cluster.close();
    }

    @Nested
    class Reading extends ReadingTest {}

    @Nested
    class Score extends ScoreTest {}

    @Nested
    class Staleness extends StalenessTest {}

    @Nested
    class NumbersInText extends NumbersInTextTest {}

    @Nested
    class TableInText extends TableInTextTest {}

    @Nested
    class RepeatedTimes extends RepeatedTimesTest {}

    @Nested
    class TwoDigitYears extends TwoDigitYearsTest {}

    @Nested
    class JsonLines extends JsonRowsTest {}

    @Nested
    class Formats extends FormatsTest {}

    @Nested
    class MissingColumns extends MissingColumnsTest {}

    @Nested
    class BadRows extends RejectedRowsTest {}

    @Nested
    class CsvRanges extends CsvRangesTest {}

    @Nested
    class Splicing extends SpliceTest {}

    @Nested
    class Verbs extends VerbsTest {}

    @Nested
    class TableOrder extends TableOrderTest {}

    @Nested
    class KeptOrder extends KeptOrderTest {}

    @Nested
    class Combining extends CombiningTest {}

    @Nested
    class JoinOn extends JoinOnTest {}

    @Nested
    class Reshaping extends ReshapingTest {}

    @Nested
    class Excerpts extends ParquetExcerptTest {}

    @Nested
    class UnusedColumns extends UnusedColumnsTest {}

    @Nested
    class Groups extends DoTest {}

    @Nested
    class RandomVerbs extends VerbsPropertyTest {}

    @Nested
    class Features extends FeaturesTest {}

    @Nested
    class FeatureLists extends FeatureListsTest {}

    @Nested
    class WindowPieces extends WindowPiecesTest {}

    @Nested
    class WindowPiecesProperty extends WindowPiecesPropertyTest {}

    @Nested
    class Tiles extends TilesTest {}

    @Nested
    class RandomFeatures extends FeaturePropertyTest {}

    @Nested
    class LastEvents extends LastEventsTest {}

    @Nested
    class RandomLastEvents extends LastEventsPropertyTest {}

    @Nested
    class Margins extends MarginsPropertyTest {}

    @Nested
    class Code extends CodeTest {}

    @Nested
    class Maps extends MapTest {}

    @Nested
    class Streams extends StreamTest {}

    @Nested
    class LateEvents extends LateEventsTest {}

    @Nested
    class Books extends OrderBookStreamTest {}

    @Nested
    class Bars extends BarsTest {}

    @Nested
    class LateUpdates extends LateUpdatesTest {}

    @Nested
    class TrainingSets extends TrainingSetTest {}

    @Nested
    class Labels extends LabelsTest {}

    @Nested
    class BarrierLabels extends BarrierLabelsTest {}

    @Nested
    class Questions extends QuestionsTest {}

    @Nested
    class ValuesOfSubjects extends SubjectValuesTest {}

    @Nested
    class ManyFiles extends SmallFileBatchesTest {}

    @Nested
    class Keys extends ExactKeysTest {}

    @Nested
    class Days extends DailyPropertyTest {}

    @Nested
    class Aggregators extends AggregatorTest {}

    @Nested
    class TypedAggregators extends TypedAggregatorTest {}

    @Nested
    class Sketches extends SketchesTest {}

    @Nested
    class ListAggregates extends ListAggregatesTest {}

    @Nested
    class Statistics extends StatisticsTest {}

    @Nested
    class Shapes extends ShapesTest {}

    @Nested
    class MapOutputs extends MapOutputsTest {}

    @Nested
    class Locating extends LocateStepTest {}

    @Nested
    class Nearest extends NearStepTest {}

    @Nested
    class TakingColumns extends TakeColumnsTest {}

    @Nested
    class LongEdges extends LongEdgesTest {}

    @Nested
    class Parquet extends ParquetTest {}

    @Nested
    class Insights extends InsightsStepTest {}

    @Nested
    class RandomInsights extends InsightsPropertyTest {}

    @Nested
    class Models extends ModelsTest {}

    @Nested
    class AnswersOfR extends AnswersOfRTest {}

    @Nested
    class RowsInMemory extends RowsTest {}

    @Nested
    class Lambdas extends LambdasTest {
        @Test
        void oneThatCannotReachTheExecutorsIsRefused() {
            Object unsendable = new Object();
            try (Millrace millrace =
                    project.file("data.csv", "x\n1\n").millrace().open()) {
                Table data = millrace.read("data.csv");

                assertThatThrownBy(data.map(columns -> unsendable::notify)::collect)
                        .hasMessageContaining("cannot be sent to Spark's executors: it holds a java.lang.Object");
                assertThatThrownBy(data.map(columns -> () -> {})::collect)
                        .hasMessageContaining("needs the class dev.millrace.internal.spark.CasesOnSparkTest")
                        .hasMessageContaining("spark.jars");
            }
        }
    }

    @Nested
    class WorkbookOutput extends WorkbookOutputTest {}

    @Nested
    class PointFunctions extends PointFunctionsTest {}

    @Nested
    class Writing extends WritingTest {}

    @Nested
    class Partitions extends PartitionColumnsTest {}

    @Nested
    class Databases extends RoundTripTest {}

    @Nested
    class Audits extends LeakageAuditTest {}

    @Nested
    class LiveAudits extends LiveAuditTest {}

    @Nested
    class Reports extends FiguresTest {}

    @Nested
    class FeatureProfiles extends FeatureProfilesTest {}

    @Nested
    class Reuse extends ReuseTest {}

    @Nested
    class Incremental extends IncrementalTest {}
}
