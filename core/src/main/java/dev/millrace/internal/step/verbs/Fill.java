package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The value for a cell that the data lacks. It is read in the type of its column. As in SQL, {@code null} is no value, and
 * text may stand between single quotes.
 *
 * @param text empty for null
 */
record Fill(Optional<SourceText> text) {
    /** The value for a column, or for those that a pattern matches. */
    record Named(SourceText column, Fill fill) {}

    /** A value as SQL, with its column. That has the type of the value if it had none, since it held only nulls. */
    record Bound(Column column, String sql) {}

    static Fill read(YamlNode node) {
        if (node.isEmpty() || node.text().value().equalsIgnoreCase("null")) {
            return new Fill(Optional.empty());
        }
        SourceText written = node.text();
        String value = written.value();
        boolean isQuoted = value.length() > 1 && value.startsWith("'") && value.endsWith("'");
        return new Fill(Optional.of(
                isQuoted ? written.with(value.substring(1, value.length() - 1).replace("''", "'")) : written));
    }

    static List<Named> readAll(YamlNode node) {
        if (!node.isMap()) {
            throw node.mistake("say which column each value is for, as in {n: 0}.");
        }
        return node.mistakes().requireEach(node.entries(), entry -> new Named(entry.key(), read(entry.value())));
    }

    /**
     * The values by column, without those that are null. Of two for one column, the later holds.
     *
     * @param otherwise ends the mistake for a column that may not be filled
     */
    static Map<Column, Bound> bindAll(
            List<Named> fills, Schema input, List<Column> fillable, String otherwise, BindingScope scope) {
        Map<Column, Bound> bound = new HashMap<>();
        for (Named named : fills) {
            List<Column> matched = input.columns(List.of(named.column()), scope.mistakes());
            List<Column> filled = Lists.filter(matched, fillable::contains);
            if (filled.isEmpty()) {
                throw named.column().mistake("'" + named.column() + "' cannot be filled, as it " + otherwise);
            }
            filled.forEach(column -> bound.compute(
                    column, (same, earlier) -> named.fill().bind(column, scope).orElse(null)));
        }
        return bound;
    }

    Optional<Bound> bind(Column column, BindingScope scope) {
        return text.map(value -> {
            Column typed = column.type().equals(SqlType.NULL) ? new Column(column.name(), typeOf(value)) : column;
            String canonical = scope.expressions()
                    .canonical(value, typed.type())
                    .orElseThrow(() -> value.mistake("'" + value + "' cannot fill a cell, as " + typed.described()
                            + ". Give a value of that type, or null, or cast the column with 'mutate'."));
            return new Bound(typed, typed.type().cast(Sql.text(canonical)));
        });
    }

    private static SqlType typeOf(SourceText value) {
        String text = value.value();
        if (text.matches("-?\\d{1,18}")) {
            return SqlType.BIGINT;
        }
        if (text.matches("-?\\d*\\.\\d+([eE][-+]?\\d+)?")) {
            return SqlType.DOUBLE;
        }
        return text.matches("(?i)true|false") ? SqlType.BOOLEAN : SqlType.TEXT;
    }
}
