package dev.millrace.yaml;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Mistakes;
import dev.millrace.error.Place;
import dev.millrace.error.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A value in a YAML file. Each accessor throws a mistake if the value is not of the kind that it reads. */
public final class Node {
    private final org.snakeyaml.engine.v2.nodes.Node yaml;
    private final String file;
    private final Params params;
    private final Mistakes mistakes;

    /** A key of a map, with its value. */
    public record Entry(Text key, Node value) {}

    Node(org.snakeyaml.engine.v2.nodes.Node yaml, String file, Params params, Mistakes mistakes) {
        this.yaml = yaml;
        this.file = file;
        this.params = params;
        this.mistakes = mistakes;
    }

    /** This node, with {@code ${name}} replaced in all the text below it. */
    public Node with(Params values) {
        return new Node(yaml, file, values, mistakes);
    }

    public Place place() {
        return YamlFile.place(file, yaml.getStartMark());
    }

    public Mistakes mistakes() {
        return mistakes;
    }

    public MillraceException mistake(String message) {
        return MillraceException.mistake(place(), message);
    }

    public boolean isMap() {
        return yaml instanceof MappingNode;
    }

    public boolean isList() {
        return yaml instanceof SequenceNode;
    }

    /** Whether nothing at all is written here. */
    public boolean isEmpty() {
        return yaml instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().isEmpty();
    }

    public Text text() {
        return params.inText(verbatim());
    }

    /** A SQL expression. A parameter inside its quotes stays inside them, whatever it holds. */
    public Text sql() {
        return params.inSql(verbatim());
    }

    /** A bare word as a key with no value, as in the step {@code - ungroup}. */
    public Entry asKey() {
        return new Entry(
                text(),
                child(new ScalarNode(
                        yaml.getTag(), true, "", ScalarStyle.PLAIN, yaml.getStartMark(), yaml.getEndMark())));
    }

    /** The text as it is written, with no parameter replaced. */
    Text verbatim() {
        if (!(yaml instanceof ScalarNode scalar) || isEmpty()) {
            throw expected("a single value");
        }
        if (yaml.getStartMark()
                .filter(mark -> mark.getBuffer()[mark.getPointer()] == '!')
                .isPresent()) {
            throw mistake(
                    "YAML takes a leading ! for a tag, and drops it. In SQL, write 'not'; otherwise put the value in quotes.");
        }
        return new Text(scalar.getValue(), place());
    }

    public boolean flag() {
        Text text = text();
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
    public List<Node> items() {
        if (!(yaml instanceof SequenceNode list)) {
            throw expected("a list");
        }
        return list.getValue().stream().map(this::child).toList();
    }

    /** The items of a list, or a single value as a list of one. */
    public List<Node> oneOrMany() {
        return isList() ? items() : List.of(this);
    }

    public List<Text> texts() {
        return mistakes.requireEach(oneOrMany(), Node::text);
    }

    /** The entries of a map, in order. A repeated key is recorded as a mistake, and left out. */
    public List<Entry> entries() {
        if (!(yaml instanceof MappingNode map)) {
            throw expected("a map of names to values");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : map.getValue()) {
            mistakes.check(() -> {
                Text key = child(tuple.getKeyNode()).text();
                Entry first = entries.putIfAbsent(key.value(), new Entry(key, child(tuple.getValueNode())));
                if (first != null) {
                    throw key.mistake("'" + key + "' is repeated; it first stands on line "
                            + first.key().place().line() + ". Remove one.");
                }
            });
        }
        return List.copyOf(entries.values());
    }

    /**
     * A map with a fixed set of keys. Any other key is recorded as a mistake.
     *
     * @param planned keys of the pipeline language that this version does not support
     */
    public Fields fields(List<String> known, List<String> planned) {
        return new Fields(this, known, planned);
    }

    private Node child(org.snakeyaml.engine.v2.nodes.Node child) {
        return new Node(child, file, params, mistakes);
    }

    private MillraceException expected(String wanted) {
        String found = isMap()
                ? "a map"
                : isList()
                        ? "a list"
                        : isEmpty()
                                ? "nothing"
                                : "'" + verbatim().value().replaceFirst("(?s)(?<=^.{40}).+", "...") + "'";
        boolean needsQuotes = wanted.equals("a single value") && !isEmpty();
        return mistake("expected " + wanted + ", but found " + found + "."
                + (needsQuotes ? " If it is one value, put it in quotes." : ""));
    }
}
