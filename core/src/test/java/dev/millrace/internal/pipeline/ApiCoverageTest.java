package dev.millrace.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Table;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ApiCoverageTest {
    @Test
    void everyStepIsAMethodOfTable() {
        List<String> wanted =
                StepRegistry.names().stream().map(ApiCoverageTest::methodOf).toList();

        assertThat(Stream.of(Table.class.getMethods())
                        .filter(method -> method.getReturnType() == Table.class)
                        .map(Method::getName))
                .containsAll(wanted);
    }

    private static String methodOf(String step) {
        return step.equals("do")
                ? "doEach"
                : Pattern.compile("_(.)")
                        .matcher(step)
                        .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }
}
