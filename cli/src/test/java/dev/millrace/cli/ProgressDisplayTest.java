package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    private static List<String> lines(boolean verbose) {
        StringWriter err = new StringWriter();
        AtomicLong clock = new AtomicLong();
        try (ProgressDisplay display = ProgressDisplay.on(new PrintWriter(err), verbose, clock::get)) {
            display.stageStarted("slow", 3, 1);
            display.stageStarted("cached", 2, 2);
            clock.addAndGet(700_000_000);
            display.stageStarted("quick", 1, 0);
            clock.addAndGet(900_000_000);
            List.of("quick", "cached", "slow").forEach(display::stageFinished);
        }
        return err.toString().lines().toList();
    }

    @Test
    void onlySlowStagesAreListed() {
        assertThat(lines(false)).containsExactly("slow: 2 tasks run, 1 cached, 1.6 s");
    }

    @Test
    void verboseListsEveryStageThatRanATask() {
        assertThat(lines(true))
                .containsExactly("quick: 1 task run, 0 cached, 0.9 s", "slow: 2 tasks run, 1 cached, 1.6 s");
    }
}
