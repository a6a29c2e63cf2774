package dev.millrace.features;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FeaturePropertyTest extends ProjectTest {
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 16));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyAggregateAndWindowRuleAgreesWithTheOracle(long seed) {
        Scenario scenario = new Scenario(seed);
        scenario.write(project);

        for (long blockRows : new long[] {Project.DEFAULT, 8 + seed % 5, 2 + seed % 3}) {
            scenario.check(project, project.run(blockRows));
        }
    }
}
