package dev.millrace;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Place;
import dev.millrace.yaml.Tree;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * All the tables and features under some targets. A chain of calls is one table of the pipeline for as long as nothing
 * else needs its middle, so that its steps fuse as they would in a file.
 */
final class Graph {
    private final Millrace owner;
    private final Set<Table> seen = new HashSet<>();
    private final Set<Table> wanted = new LinkedHashSet<>();
    private final Set<Table> middles = new LinkedHashSet<>();
    private final Set<Feature> features = new LinkedHashSet<>();
    private Optional<Pipeline> file = Optional.empty();

    Graph(Millrace owner, List<Table> targets) {
        this.owner = owner;
        targets.forEach(this::visit);
        wanted.addAll(targets);
    }

    /** Those that become tables of the pipeline, starting with those whose names show in columns. */
    Set<Table> tables() {
        Set<Table> tables = new LinkedHashSet<>(wanted);
        tables.addAll(middles);
        return tables;
    }

    /** Those that the program defines. */
    Set<Feature> features() {
        return features;
    }

    /** The pipeline file that any of them comes from. */
    Optional<Pipeline> file() {
        return file;
    }

    private void visit(Table table) {
        if (table.millrace() != owner) {
            throw MillraceException.mistake(
                    Call.here().place(),
                    "the table '" + table.stem()
                            + "' belongs to another Millrace. Make all the tables of a pipeline with one.");
        }
        if (!seen.add(table)) {
            middles.add(table);
            return;
        }
        Link link = table.link();
        if (link instanceof Link.Derived derived) {
            visit(derived.input());
            // A role holds from its own call on, but in a pipeline from the start of its table.
            if (link instanceof Link.Role && derived.input().link() instanceof Link.Step) {
                middles.add(derived.input());
            }
        }
        if (link instanceof Link.Step step) {
            visit(step.step());
        } else if (link instanceof Link.Name) {
            middles.add(table);
        } else if (link instanceof Link.Loaded loaded) {
            middles.add(table);
            use(loaded.file(), loaded.name().place());
        }
    }

    private void visit(Tree tree) {
        if (tree instanceof Tree.Items list) {
            list.items().forEach(this::visit);
        } else if (tree instanceof Tree.Pairs map) {
            map.pairs().forEach(pair -> visit(pair.value()));
        } else if (tree instanceof Tree.Given given && given.object() instanceof Table table) {
            visit(table);
            wanted.add(table);
        } else if (tree instanceof Tree.Given given && given.object() instanceof FeatureRef feature) {
            visit(feature);
        }
    }

    private void visit(FeatureRef reference) {
        if (reference instanceof Pipeline.LoadedFeature loaded) {
            use(loaded.file(), loaded.place());
        } else if (reference instanceof Feature.Window window) {
            visit(window.feature());
        } else if (reference instanceof Feature feature && features.add(feature)) {
            visit(feature.settings().tree());
            feature.inputs().forEach(this::visit);
        }
    }

    private void use(Pipeline other, Place place) {
        if (!file.orElse(other).equals(other)) {
            throw MillraceException.mistake(
                    place,
                    "a pipeline takes its tables from one file, with one set of parameters, but this one uses "
                            + file.orElseThrow() + " and " + other + ". Write the table of one, and read that.");
        }
        file = Optional.of(other);
    }
}
