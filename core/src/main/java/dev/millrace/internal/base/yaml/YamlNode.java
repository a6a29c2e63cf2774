package dev.millrace.internal.base.yaml;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.result.SourceLocation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A value in a pipeline. Each accessor throws a mistake if the value is not of the kind that it reads. */
public final class YamlNode {
    private final YamlTree tree;
    private final PipelineParams params;
    private final Diagnostics mistakes;

    /** A key of a map, with its value. */
    public record Entry(SourceText key, YamlNode value) {}

    private YamlNode(YamlTree tree, PipelineParams params, Diagnostics mistakes) {
        this.tree = tree;
        this.params = params;
        this.mistakes = mistakes;
    }

    public static YamlNode of(YamlTree tree, Diagnostics mistakes) {
        return new YamlNode(tree, PipelineParams.NONE, mistakes);
    }

    /** This node, with {@code ${name}} replaced in all the text below it. */
    public YamlNode with(PipelineParams values) {
        return new YamlNode(tree, values, mistakes);
    }

    public SourceLocation place() {
        return tree.place();
    }

    public Diagnostics mistakes() {
        return mistakes;
    }

    public MillraceException mistake(String message) {
        return MillraceException.mistake(place(), message);
    }

    public boolean isMap() {
        return tree instanceof YamlTree.Mapping;
    }

    public boolean isList() {
        return tree instanceof YamlTree.Sequence;
    }

    /** Whether this is a map with one of these keys. */
    public boolean hasAny(String... keys) {
        return tree instanceof YamlTree.Mapping map
                && map.pairs().stream()
                        .anyMatch(pair -> pair.key() instanceof YamlTree.Scalar key
                                && List.of(keys).contains(key.value()));
    }

    /** Whether nothing at all is written here. */
    public boolean isEmpty() {
        return tree instanceof YamlTree.Empty;
    }

    /** The object that a Java program has put here, if any. Its {@link #text} is its name. */
    public <T> Optional<T> given(Class<T> type) {
        return tree instanceof YamlTree.JavaValue given ? Optional.of(type.cast(given.object())) : Optional.empty();
    }

    public SourceText text() {
        return params.inText(verbatim());
    }

    /** Part of a login. The parameters in it are never stored. */
    public SourceText secret() {
        params.markSecret(verbatim());
        return text();
    }

    /** A path or a glob. Messages quote those, so a database's URL must not pass for one. */
    public SourceText path() {
        SourceText path = text();
        if (path.value().matches("(?s)(jdbc:|postgres(ql)?://).*")) {
            throw mistake("a path belongs here. A table in a database is written {jdbc: URL, table: NAME}.");
        }
        return path;
    }

    /** A SQL expression. A parameter inside its quotes stays inside them, whatever it holds. */
    public SourceText sql() {
        return params.inSql(verbatim());
    }

    /** A bare word as a key with no value, as in the step {@code - ungroup}. */
    public Entry asKey() {
        return new Entry(text(), child(new YamlTree.Empty(place())));
    }

    /** The text as it is written, with no parameter replaced. */
    SourceText verbatim() {
        if (tree instanceof YamlTree.JavaValue given) {
            return new SourceText(given.name(), place());
        }
        if (!(tree instanceof YamlTree.Scalar scalar)) {
            throw expected("a single value");
        }
        if (scalar.isTagged()) {
            throw mistake(
                    "YAML takes a leading ! for a tag, and drops it. In SQL, write 'not'; otherwise put the value in quotes.");
        }
        return scalar.text();
    }

    public boolean flag() {
        SourceText text = text();
        return switch (text.value().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw mistake("expected true or false, not '" + text + "'.");
        };
    }

    /** A whole number from 1, whose digits may be grouped by underscores. */
    public long count() {
        String digits = text().value().replace("_", "");
        if (!digits.matches("[1-9]\\d{0,17}")) {
            throw mistake("expected a whole number from 1, as in 10 or 5_000_000, not '" + text() + "'.");
        }
        return Long.parseLong(digits);
    }

    /** The items of a list. */
    public List<YamlNode> items() {
        if (!(tree instanceof YamlTree.Sequence list)) {
            throw expected("a list");
        }
        return Lists.map(list.items(), this::child);
    }

    /** The items of a list, or a single value as a list of one. */
    public List<YamlNode> oneOrMany() {
        return isList() ? items() : List.of(this);
    }

    public List<SourceText> texts() {
        return mistakes.requireEach(oneOrMany(), YamlNode::text);
    }

    /** The entries of a map, in order. A repeated key is recorded as a mistake, and left out. */
    public List<Entry> entries() {
        if (!(tree instanceof YamlTree.Mapping map)) {
            throw expected("a map of names to values");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (YamlTree.Pair pair : map.pairs()) {
            mistakes.check(() -> {
                SourceText key = child(pair.key()).text();
                Entry first = entries.putIfAbsent(key.value(), new Entry(key, child(pair.value())));
                if (first != null) {
                    throw key.mistake("'" + key + "' is repeated; it first stands on line "
                            + first.key().place().line() + ". Remove one.");
                }
            });
        }
        return List.copyOf(entries.values());
    }

    /** A map with a fixed set of keys. Any other key is recorded as a mistake. */
    public YamlFields fields(List<String> known) {
        if (!isMap()) {
            throw expected("a map with keys from {" + String.join(", ", known) + "}");
        }
        return new YamlFields(this, known);
    }

    private YamlNode child(YamlTree child) {
        return new YamlNode(child, params, mistakes);
    }

    private MillraceException expected(String wanted) {
        String found = isMap()
                ? "a map"
                : isList()
                        ? "a list"
                        : isEmpty()
                                ? "nothing"
                                : SecretMasker.mentionsLogin(verbatim().value())
                                        ? "a single value"
                                        : "'" + verbatim().value().replaceFirst("(?s)(?<=^.{40}).+", "...") + "'";
        boolean needsQuotes = wanted.equals("a single value") && !isEmpty();
        return mistake("expected " + wanted + ", but found " + found + "."
                + (needsQuotes ? " If it is one value, put it in quotes." : ""));
    }
}
