package dev.millrace.insights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sets the attacker on whole pipelines. */
public class InsightsPropertyTest extends ProjectTest {
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noOrderOrBlockSizeChangesARightAndSafeAnswer(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        World world = World.random(random);
        world.write(project);
        // The answer is the local engine's, whichever engine this test is for.
        project.on("local").run();
        List<World.Told> first = World.read(project);
        Attacker earlier = new Attacker(world, first);
        assertThat(earlier.findings()).isEmpty();

        List<World.Payment> shuffled = new ArrayList<>(world.payments());
        Collections.shuffle(shuffled, random);
        new World(world.shops(), shuffled, world.questions()).write(project);
        project.run(4 + 8 * seed % 40);
        assertThat(World.read(project)).isEqualTo(first);

        World later = world.later(random);
        later.write(project);
        project.run();
        assertThat(new Attacker(later, World.read(project)).findingsAfter(earlier))
                .isEmpty();
    }
}
