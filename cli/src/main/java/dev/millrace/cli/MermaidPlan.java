package dev.millrace.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.session.PipelineGraphNode;
import dev.millrace.result.PlannedStage;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a plan in Mermaid: tables and features with what they read, and beside each the stages that make it. */
record MermaidPlan(List<PipelineGraphNode> definitions, List<PlannedStage> stages) {
    /** The characters that Mermaid or its Markdown could take for syntax. */
    private static final Pattern UNSAFE = Pattern.compile(
            "[^\\p{L}\\p{N} ,'_:()]|:(?! )|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|(?<=^\\d{1,9})\\)|^ |(?<=direction) ");

    void print(PrintWriter out) {
        out.println("flowchart LR");
        for (PipelineGraphNode one : definitions) {
            String label = quoted(one.name());
            out.println("  " + id(one.name())
                    + (one.kind() == PipelineGraphNode.Kind.TABLE ? "[(" + label + ")]" : "([" + label + "])"));
        }
        for (PipelineGraphNode one : definitions) {
            one.from().ifPresent(from -> out.println("  " + id(from) + " ==> " + id(one.name())));
            one.reads().forEach(input -> out.println("  " + id(input) + " --> " + id(one.name())));
        }
        Map<Optional<String>, List<PlannedStage>> byOwner =
                stages.stream().collect(Collectors.groupingBy(this::owner, LinkedHashMap::new, Collectors.toList()));
        byOwner.forEach((owner, own) -> printStages(owner, own, out));
        out.println("  classDef cached fill:#d9f0d9,color:#000");
        out.println("  classDef ran fill:#d9e8f7,color:#000");
        out.println("  classDef would_run,always fill:#ffe3b3,color:#000");
        out.println("  classDef unknown fill:#eee,color:#000,stroke-dasharray:4");
    }

    /** Stages are stacked in the order in which they were reached; some of them run side by side. */
    private void printStages(Optional<String> owner, List<PlannedStage> own, PrintWriter out) {
        String box = owner.map(this::id).orElse("other") + "_stages";
        out.println("  subgraph " + box + " ["
                + quoted(owner.map(name -> "stages of " + name).orElse("other stages")) + "]");
        out.println("    direction TB");
        for (int i = 0; i < own.size(); i++) {
            PlannedStage stage = own.get(i);
            String counts = stage.status() == PlannedStage.Status.UNKNOWN
                    ? "tasks not known yet"
                    : Words.count(stage.tasks(), "task") + ", " + stage.cached() + " cached";
            out.println("    " + box + i + "[" + quoted(stage.name(), counts, stage.described()) + "]:::"
                    + stage.status().name().toLowerCase(Locale.ROOT));
            if (i > 0) {
                out.println("    " + box + (i - 1) + " ~~~ " + box + i);
            }
        }
        out.println("  end");
        owner.ifPresent(name -> out.println("  " + box + " -.- " + id(name)));
    }

    private Optional<String> owner(PlannedStage stage) {
        return PipelineGraphNode.ownerOf(stage.name(), definitions);
    }

    private String id(String name) {
        return "n" + Lists.map(definitions, PipelineGraphNode::name).indexOf(name);
    }

    private static String quoted(String... lines) {
        return Stream.of(lines)
                .map(line -> UNSAFE.matcher(Words.printable(line))
                        .replaceAll(found -> "#" + found.group().codePointAt(0) + ";"))
                .collect(joining("<br>", "\"", "\""));
    }
}
