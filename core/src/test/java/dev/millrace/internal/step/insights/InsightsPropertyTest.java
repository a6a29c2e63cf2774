package dev.millrace.internal.step.insights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sets the attacker on whole pipelines. */
public class InsightsPropertyTest extends ProjectTest {
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noOrderOrBlockSizeChangesARightAndSafeAnswer(long seed) throws IOException {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        // Where many shops have a value and none dominates, something is owed.
        World world = Stream.generate(() -> World.random(random))
                .filter(World::hasPlainQuestion)
                .findFirst()
                .orElseThrow();
        world.write(project);
        // The answer is the local engine's, whichever engine this test is for.
        project.on("local").run();
        List<World.Told> first = World.read(project);
        List<Attacker> releases = new ArrayList<>(List.of(new Attacker(world, first)));
        assertThat(first).as("what is published").isNotEmpty();
        assertThat(releases.get(0).findings()).isEmpty();

        List<World.Payment> shuffled = new ArrayList<>(world.payments());
        Collections.shuffle(shuffled, random);
        new World(world.shops(), shuffled, world.questions()).write(project);
        project.run(4 + 8 * seed % 40);
        assertThat(World.read(project)).isEqualTo(first);

        for (int release = 0; release < 2; release++) {
            // The earlier releases are now another pipeline's, as after a renaming.
            Files.move(project.path("releases/pipeline"), project.path("releases/renamed-" + release));
            world = world.later(random);
            world.write(project);
            project.run();
            Attacker attacker = new Attacker(world, World.read(project));
            assertThat(World.read(project))
                    .as("what is published or carried over")
                    .isNotEmpty();
            assertThat(attacker.findingsAfter(releases)).isEmpty();
            releases.add(attacker);
        }
    }
}
