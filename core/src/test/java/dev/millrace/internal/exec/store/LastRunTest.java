package dev.millrace.internal.exec.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LastRunTest {
    @Test
    void gsonReadsBackEveryField() throws IOException {
        LastRun.StageRun stage = new LastRun.StageRun(
                new LastRun.Signature("a: \"b\"", -3), 4, 5, 6, true, 7, 8, List.of(new LastRun.TaskRun(9, 10)));
        LastRun.Options options = new LastRun.Options(Map.of("day", "\"1\""), List.of("password"), 11, 12);
        LastRun run =
                new LastRun(1, 2, LastRun.Outcome.FAILED, "one\ntwo", "local", List.of("a"), options, List.of(stage));

        assertThat(new Gson().fromJson(run.json(), LastRun.class)).isEqualTo(run);
    }
}
