package dev.millrace.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A program that, started in the folder of the data, writes its answer there as {@code NAME.parquet}. */
record Contender(String name, List<String> command) {
    static Contender millrace(Checkout checkout, List<String> options) {
        List<String> command = new ArrayList<>(List.of(checkout.launcher().toString(), "run", Workload.PIPELINE));
        command.addAll(options);
        return new Contender("millrace", List.copyOf(command));
    }

    static Contender polars(Path script) {
        return new Contender(nameOf(script), List.of("node", "--expose-gc", script.toString()));
    }

    static Contender duckDb(Path script) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return new Contender(
                nameOf(script), List.of(java, "-cp", classPath, DuckDb.class.getName(), script.toString()));
    }

    private static String nameOf(Path script) {
        return String.valueOf(script.getFileName()).replaceFirst("\\.\\w+$", "");
    }

    Path answerIn(Path folder) {
        return folder.resolve(name + ".parquet");
    }
}
