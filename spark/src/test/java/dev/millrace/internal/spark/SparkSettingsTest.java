package dev.millrace.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.exec.EngineOptions;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class SparkSettingsTest {
    private static SparkSettings settings(SparkConf conf, OptionalLong memory) {
        return SparkSettings.of(conf, options("yarn", memory));
    }

    private static EngineOptions options(String master, OptionalLong memory) {
        return new EngineOptions(OptionalInt.of(6), memory, Optional.of(master), Optional.empty());
    }

    @Test
    void theHeapAndDuckDbTogetherStayWithinTheMemoryThatWasAskedFor() {
        SparkSettings settings =
                settings(new SparkConf(false).set("spark.executor.cores", "2"), OptionalLong.of(8L << 30));
        long overhead = settings.conf().getSizeAsBytes("spark.executor.memoryOverhead");

        assertThat(settings.conf().getSizeAsBytes("spark.executor.memory") + overhead)
                .isBetween(8190L << 20, 8192L << 20);
        assertThat(2 * settings.taskDatabaseBytes()).isBetween(overhead * 9 / 10, overhead - (100 << 20));
        assertThat(settings.conf().get("spark.cores.max")).isEqualTo("6");
        assertThat(settings.conf().get("spark.speculation")).isEqualTo("true");
    }

    @Test
    void whatTheUserHasSetStays() {
        SparkConf conf = new SparkConf(false)
                .set("spark.executor.memory", "2g")
                .set("spark.executor.memoryOverhead", "1024")
                .set("spark.speculation", "false");

        SparkSettings settings = settings(conf, OptionalLong.empty());

        assertThat(settings.taskHeapBytes()).isEqualTo(2L << 30);
        assertThat(settings.taskDatabaseBytes()).isEqualTo(800L << 20);
        assertThat(settings.conf().get("spark.speculation")).isEqualTo("false");
    }

    @Test
    void theStandaloneManagerIsAskedForTheWholeProcess() {
        EngineOptions standalone = options("spark://master:7077", OptionalLong.empty());
        SparkConf oneSize = new SparkConf(false).set("spark.executor.memory", "2224m");
        SparkConf twoSizes = oneSize.clone().set("spark.executor.memoryOverhead", "776m");

        // Of the 2,000 MB above the fixed 224, the heap has 65%.
        SparkSettings split = SparkSettings.of(oneSize, standalone);
        assertThat(split.conf().getSizeAsMb("spark.executor.memory")).isBetween(2223L, 2224L);
        assertThat(split.conf().get("spark.executor.defaultJavaOptions")).isEqualTo("-XX:MaxHeapSize=1300m");

        SparkSettings summed = SparkSettings.of(twoSizes, standalone);
        assertThat(summed.conf().get("spark.executor.memory")).isEqualTo("3000m");
        assertThat(SparkSettings.ofRunning(summed.conf(), standalone).taskHeapBytes())
                .isEqualTo(2224L << 20);
        assertThat(SparkSettings.ofRunning(oneSize, standalone).taskHeapBytes()).isEqualTo(2224L << 20);
    }

    @Test
    void anOverheadWithNoRoomForDuckDbIsRefused() {
        SparkConf conf = new SparkConf(false).set("spark.executor.memoryOverhead", "300m");

        assertThatThrownBy(() -> settings(conf, OptionalLong.empty()))
                .hasMessageContaining("memoryOverhead, which must be at least 320m");
    }
}
