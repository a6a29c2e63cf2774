package dev.millrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.BadRows;
import dev.millrace.Code;
import dev.millrace.Millrace;
import dev.millrace.Table;
import dev.millrace.api.Aggregator;
import dev.millrace.api.Columns;
import dev.millrace.api.In;
import dev.millrace.api.Lookback;
import dev.millrace.api.Out;
import dev.millrace.api.RowMap;
import dev.millrace.result.Progress;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The program's own lambdas and instances as steps. */
public class LambdasTest extends ProjectTest {
    private final Map<String, Integer> tasks = new ConcurrentHashMap<>();

    /** Holds its columns in fields, so no two workers may share one. */
    static final class Twice implements RowMap {
        private transient In.OfLong x;

        @Override
        public Mapper declare(Columns columns) {
            x = columns.readLong("x");
            Out.OfLong y = columns.writeLong("y");
            return () -> y.set(2 * x.get());
        }
    }

    record Scaled(AtomicLong factor) implements Aggregator<Scaled.Sum> {
        record Sum(double total) {}

        @Override
        public Sum empty() {
            return new Sum(0);
        }

        @Override
        public Sum add(Sum sum, double... values) {
            return new Sum(sum.total() + values[0]);
        }

        @Override
        public Sum merge(Sum earlier, Sum later) {
            return new Sum(earlier.total() + later.total());
        }

        @Override
        public double finish(Sum sum) {
            return factor.doubleValue() * sum.total();
        }
    }

    private Millrace.Builder options(long blockRows) {
        project.file(
                "data.csv", "ts,k,x\n2024-01-01T00:00:01Z,a,1\n2024-01-01T00:00:02Z,b,2\n2024-01-01T00:00:03Z,a,3\n");
        return project.millrace().blockRows(blockRows).progress(new Progress() {
            @Override
            public void taskFinished(String stage) {
                tasks.merge(stage.replaceFirst(".*: ", ""), 1, Integer::sum);
            }
        });
    }

    private static RowMap times(long[] factor) {
        return columns -> {
            In.OfLong x = columns.readLong("x");
            Out.OfLong y = columns.writeLong("y");
            return () -> y.set(factor[0] * x.get());
        };
    }

    @Test
    void aLambdaRunsEachTimeAndLaterWorkOnlyIfItsOutputChanged() {
        long[] factor = {10};
        try (Millrace millrace = options(Project.DEFAULT).open()) {
            Table total = millrace.read("data.csv").map(times(factor)).summarise("total", "sum(y)");
            total.write("total.csv");
            tasks.clear();

            total.write("total.csv");
            assertThat(tasks).containsOnlyKeys("map");
            assertThat(project.lines("total.csv")).endsWith("60");

            factor[0] = 100;
            total.write("total.csv");
            assertThat(project.lines("total.csv")).endsWith("600");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {Project.DEFAULT, 1})
    void streamsGroupsAndAggregatesSeeWhatTheyCaptureNow(long blockRows) {
        AtomicLong factor = new AtomicLong();
        try (Millrace millrace =
                options(blockRows).aggregate("scaled", new Scaled(factor)).open()) {
            Table events = millrace.read("data.csv").time("ts").key("k");
            Table running = events.stream(Lookback.ALL, () -> new double[1], (columns, out) -> {
                        In.OfLong x = columns.readLong("x");
                        Out.OfDouble y = columns.writeDouble("y");
                        return sum -> {
                            sum[0] += factor.doubleValue() * (double) x.get();
                            y.set(sum[0]);
                            out.emit();
                        };
                    })
                    .arrange("ts");
            Table sizes = events.groupBy("k")
                    .doEach(columns -> {
                        Out.OfDouble y = columns.writeDouble("y");
                        return group -> {
                            y.set(factor.doubleValue() * group.size());
                            group.emit();
                        };
                    })
                    .arrange("k");
            Table sums = events.features(events.feature("y", "scaled(x)").inclusive())
                    .arrange("ts");

            for (int f = 1; f <= 2; f++) {
                factor.set(f);
                assertThat(running.collect().doubles("y")).containsExactly(f, 2 * f, 4 * f);
                assertThat(sizes.collect().doubles("y")).containsExactly(2 * f, f);
                assertThat(sums.collect().doubles("y")).containsExactly(f, 2 * f, 4 * f);
            }
        }
    }

    @Test
    void anInstanceWithFieldsToSetNeedsAFactory() {
        try (Millrace millrace = options(1).open()) {
            Table data = millrace.read("data.csv");

            assertThatThrownBy(() -> data.map(new Twice()))
                    .hasMessageContaining("all workers would share the field 'x' of Twice");
            assertThat(data.map(Code.madeBy(Twice::new)).arrange("x").collect().longs("y"))
                    .containsExactly(2, 4, 6);
        }
    }

    @Test
    void aRowThatThrowsNamesItsLineOrIsRejected() {
        RowMap fussy = columns -> {
            In.OfLong x = columns.readLong("x");
            Out.OfLong y = columns.writeLong("y");
            return () -> y.set(6 / (x.get() - 2));
        };
        try (Millrace millrace = options(Project.DEFAULT).open()) {
            Table data = millrace.read("data.csv");

            assertThatThrownBy(data.map(fussy)::collect)
                    .hasMessageMatching(
                            "LambdasTest.java:\\d+: the lambda failed on data.csv, row 2, where x = '2': LambdasTest.java:\\d+ threw ArithmeticException.*");
            assertThat(data.map(fussy, BadRows.REJECT).collect().longs("y")).containsExactlyInAnyOrder(-6, 6);
            assertThat(project.lines("rejects/java/data.csv")).hasSize(2);
        }
    }
}
