package dev.millrace.internal.step.features;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

public class FeaturePropertyTest extends ProjectTest {
    /** Each scenario asks for every aggregate, except that only one in four has the sketches, and another the statistics. */
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 3));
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

    /** The oracle knows nothing of earlier runs, so it gives what a run from scratch must. */
    @ParameterizedTest
    @MethodSource("seeds")
    void anySequenceOfAddedChangedAndRemovedFilesGivesTheRowsOfARunFromScratch(long seed) throws IOException {
        Scenario scenario = new Scenario(1000 + seed);
        Random random = new Random(new SplittableRandom(seed).nextLong());
        scenario.write(project);
        long blockRows = 15 - seed * 5 % 12;
        project.run(blockRows);

        for (int change = 0; change < 4; change++) {
            String name = "events-" + random.nextInt(6) + ".csv";
            if (scenario.files.containsKey(name) && scenario.files.size() > 1 && random.nextBoolean()) {
                scenario.files.remove(name);
                Files.delete(project.path(name));
            } else {
                scenario.files.put(name, scenario.events());
                scenario.writeEvents(project, name);
            }
            scenario.check(project, project.run(blockRows));
        }
    }
}
