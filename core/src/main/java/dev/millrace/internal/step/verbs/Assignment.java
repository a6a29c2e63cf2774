package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import java.util.List;

/** A column and the expression that gives it. */
public record Assignment(SourceText name, SourceText expression) {
    static List<Assignment> readAll(YamlNode node) {
        List<YamlNode.Entry> entries = node.entries();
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
