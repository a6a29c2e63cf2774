package dev.millrace.internal.udf.code;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public class CodeTest extends ProjectTest {
    private static String adding(String header, String text) {
        return header + " implements RowMap { public Mapper declare(Columns columns) {"
                + " Out.OfText out = columns.writeText(\"v\"); return () -> out.set(\"\" + " + text + "); } }";
    }

    private Project maps(String code, String... maps) {
        return project.file("data.csv", "n\n1\n")
                .pipeline("code: " + code + "\ntables:\n"
                        + IntStream.range(0, maps.length)
                                .mapToObj(i -> "  t" + i + ": {read: data.csv, write: out/" + i + ".csv, steps: [map: "
                                        + maps[i] + "]}\n")
                                .collect(joining()));
    }

    private List<String> tablesMapped() {
        return project.tasksRun(Project.DEFAULT).keySet().stream()
                .filter(stage -> stage.endsWith(": map"))
                .map(stage -> stage.substring(0, 2))
                .sorted()
                .toList();
    }

    private String value(int table) {
        return project.lines("out/" + table + ".csv").get(1).substring(2);
    }

    @Test
    void anEditRerunsOnlyTheStepsThatCanReachIt() {
        maps("[src/]", "{class: Helped}", "{class: Reads}", "{class: Looks}")
                .java("Helped", adding("record Helped()", "Helper.get()"))
                .java("Helper", "class Helper { static int get() { return Deep.get(); } }")
                .java("Deep", "class Deep { static int get() { return 1; } }")
                .java(
                        "Reads",
                        adding(
                                "record Reads()",
                                "new String(getClass().getResourceAsStream(\"/a/word.txt\").readAllBytes())"))
                .java(
                        "Looks",
                        adding(
                                "record Looks()",
                                "Class.forName(\"FOUND\".replace(\"OUND\", \"ound\")).getField(\"N\").get(null)"))
                .java("Found", "public class Found { public static int N = 5; }")
                .file("src/a/word.txt", "old");
        assertThat(tablesMapped()).containsExactly("t0", "t1", "t2");
        assertThat(project.tasksRun(Project.DEFAULT)).isEmpty();

        project.java("Deep", "class Deep { static int get() { return 2; } }");
        assertThat(tablesMapped()).containsExactly("t0", "t2");
        project.file("src/a/word.txt", "new");
        assertThat(tablesMapped()).containsExactly("t1", "t2");
        project.java("Found", "public class Found { public static int N = 6; }");
        assertThat(tablesMapped()).containsExactly("t2");
        assertThat(List.of(value(0), value(1), value(2))).containsExactly("2", "new", "6");

        project.clean(Project.DEFAULT);
        assertThat(project.tasksRun(Project.DEFAULT)).isEmpty();
    }

    @Test
    void aNewJarRerunsTheStepsThatUseIt() {
        maps("[src/, lib/model.jar]", "{class: Scored}", "{class: Plain}", "{class: m.Packed}")
                .java("Scored", adding("record Scored()", "m.Model.score()"))
                .java("Plain", adding("record Plain()", "0"));
        jar("first");
        project.run();
        jar("second");

        assertThat(tablesMapped()).containsExactly("t0", "t2");
        assertThat(List.of(value(0), value(2))).containsExactly("second", "second");
    }

    private void jar(String word) {
        project.file("lib/classes/m/word.txt", word)
                .file(
                        "lib/Model.java",
                        "package m; public class Model { public static String score() throws Exception {"
                                + " return new String(Model.class.getResource(\"word.txt\").openStream().readAllBytes()); } }")
                .file(
                        "lib/Packed.java",
                        "package m; import dev.millrace.api.*; " + adding("public record Packed()", "Model.score()"));
        tool("javac", "-proc:none", "-d", lib("classes"), lib("Model.java"), lib("Packed.java"));
        tool("jar", "cf", lib("model.jar"), "-C", lib("classes"), ".");
    }

    private String lib(String name) {
        return project.path("lib/" + name).toString();
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    @Test
    void theCodeRunsWhereTheEngineDoes() {
        maps("[src/]", "{class: Where}")
                .java("Where", adding("record Where()", "ProcessHandle.current().pid()"))
                .run();

        assertThat(Long.parseLong(value(0)) == ProcessHandle.current().pid())
                .isEqualTo(System.getProperty(ENGINE, "local").equals("local"));
    }

    @Test
    void parametersAreTypedAndAFileAmongThemIsAnInput() {
        maps(
                        "[src/]",
                        "{class: All, params: {s: 007, n: -3, d: 1e-2, b: True, m: 1.50, t: 90s, e: monday, l: [1, 2], f: w.txt}}",
                        "{class: Old, params: {n: 4}}")
                .java(
                        "All",
                        adding(
                                "record All(String s, int n, double d, boolean b, BigDecimal m, Duration t, DayOfWeek e, List<Long> l, Optional<Integer> o, java.nio.file.Path f)",
                                "List.of(s, n, d, b, m, t, e, l, o, java.nio.file.Files.readString(f)).toString().replace(\",\", \"\")"))
                .java("Old", adding("class Old", "n").replaceFirst("\\{", "{ long n; Old(long n) { this.n = n; }"))
                .file("w.txt", "old")
                .run();
        project.file("w.txt", "new");

        assertThat(tablesMapped()).containsExactly("t0");
        assertThat(value(0)).isEqualTo("[007 -3 0.01 true 1.50 PT1M30S MONDAY [1 2] Optional.empty new]");
        assertThat(value(1)).isEqualTo("4");
    }

    @Test
    void everyMistakeWithAClassIsReportedAtItsPlace() {
        maps(
                        "[src/]",
                        "{class: Scael}",
                        "{class: Other}",
                        "{class: Scale}",
                        "{class: Scale, params: {bi: 1}}",
                        "{class: Scale, params: {by: 1.5}}",
                        "{class: Scale, params: {by: 0}}",
                        "{class: Odd}")
                .java(
                        "Scale",
                        adding("record Scale(int by)", "by")
                                .replaceFirst(
                                        "\\{",
                                        "{\n Scale { if (by == 0) throw new IllegalArgumentException(\"not 0\"); }"))
                .java("Odd", adding("record Odd(Object what)", "0"))
                .java("Other", "class Other {}");

        assertThat(project.mistake().lines())
                .containsExactly(
                        "pipeline.yaml:3:63: unknown class 'Scael'. Did you mean 'Scale'?",
                        "pipeline.yaml:4:63: Other does not implement dev.millrace.api.RowMap, which is needed here.",
                        "pipeline.yaml:5:63: Scale needs 'by' under 'params'.",
                        "pipeline.yaml:6:79: Scale has no parameter 'bi'. Did you mean 'by'?",
                        "pipeline.yaml:7:83: expected a whole number of up to 32 bits, not '1.5'.",
                        "pipeline.yaml:8:63: Scale cannot be used like this: src/Scale.java:2 threw IllegalArgumentException: not 0.",
                        "pipeline.yaml:9:63: the parameter 'what' of Odd is a java.lang.Object, which 'params' cannot give. Use "
                                + ParameterTypes.TYPES + ", or a List or Optional of one.");
    }

    @Test
    void compileErrorsGiveTheirFileLineAndColumn() {
        maps("[src/]", "{class: Bad}")
                .java("Bad", "class Bad {\n  int n = \"x\";\n  dev.millrace.internal.sql.Sql hidden;\n}");

        assertThat(project.mistake().lines())
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("src/Bad.java:2:11: incompatible types"),
                        second -> assertThat(second)
                                .startsWith("src/Bad.java:3:28: package dev.millrace.internal.sql does not exist"));
    }

    @Test
    void codeThatIsMissingOrDamagedIsAMistake() {
        assertThat(maps("[]", "{class: A}").mistake()).contains("has no 'code'");
        assertThat(maps("[nowhere/]", "{class: A}").mistake())
                .startsWith("pipeline.yaml:1:8: 'nowhere/' does not exist")
                .hasLineCount(1);
        assertThat(maps("[data.csv]", "{class: A}").mistake()).contains("is not code");
        assertThat(maps("[a.jar]", "{class: A}").file("a.jar", "text").mistake())
                .contains("cannot read a.jar as a jar");
    }
}
