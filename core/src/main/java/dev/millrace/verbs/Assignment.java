package dev.millrace.verbs;

import dev.millrace.error.Text;
import dev.millrace.yaml.Node;
import java.util.List;

/** A column and the expression that gives it. */
public record Assignment(Text name, Text expression) {
    static List<Assignment> readAll(Node node) {
        List<Node.Entry> entries = node.entries();
        if (entries.isEmpty()) {
            throw node.mistake("name at least one column, as in {total: a + b}.");
        }
        return node.mistakes().requireEach(entries, entry -> {
            if (entry.value().isEmpty()) {
                throw entry.key()
                        .mistake("'" + entry.key() + "' has no expression. Between { and }, a comma ends a value: "
                                + "put quotes around an expression that holds one.");
            }
            return new Assignment(entry.key(), entry.value().sql());
        });
    }
}
