package dev.millrace.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import dev.millrace.testing.PartitionCase;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class PyarrowTest extends ProjectTest {
    private static final String PYTHON = System.getenv("MILLRACE_TEST_PYTHON");
    private static final String ABSENT = "there is no pyarrow. Set MILLRACE_TEST_PYTHON to a Python that has it.";
    private static final String READ = """
            import json, sys, pyarrow.parquet
            table = pyarrow.parquet.ParquetDataset(sys.argv[1]).read().to_pydict()
            values = sorted(zip(table["i"], table[sys.argv[2]]))
            print(json.dumps([None if value is None else str(value) for i, value in values]))
            """;

    @BeforeAll
    static void needPython() {
        if (PYTHON == null) {
            System.err.println("Skipping PyarrowTest: " + ABSENT);
        }
        assumeTrue(PYTHON != null, ABSENT);
    }

    @ParameterizedTest
    @FieldSource("dev.millrace.testing.PartitionCase#ALL")
    void readsPartitionsAsTheyWereMeant(PartitionCase written) throws IOException, InterruptedException {
        written.in(project).run();

        Process python = new ProcessBuilder(
                        PYTHON, "-c", READ, project.path("out").toString(), written.column())
                .redirectErrorStream(true)
                .start();
        String output = new String(python.getInputStream().readAllBytes(), UTF_8);

        assertThat(python.waitFor()).as(output).isZero();
        assertThat(new Gson().fromJson(output, String[].class)).containsExactlyElementsOf(written.values());
    }
}
