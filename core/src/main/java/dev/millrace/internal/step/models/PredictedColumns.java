package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.util.List;

/**
 * What {@code predict} adds.
 *
 * @param columns the prediction and its standard error
 */
record PredictedColumns(List<Column> columns, boolean isOnLinkScale) implements Serializable {
    private static final List<String> SCALES = List.of("response", "link");

    static PredictedColumns read(YamlFields fields) {
        List<String> names = fields.essential("as", PredictedColumns::names).orElse(List.of("fit", "se"));
        return new PredictedColumns(
                Lists.map(names, name -> new Column(name, SqlType.DOUBLE)),
                fields.optional("scale", PredictedColumns::isLink).orElse(false));
    }

    private static List<String> names(YamlNode node) {
        List<String> names = Lists.map(node.texts(), Schema::newName);
        if (names.size() == 1) {
            return List.of(names.get(0), names.get(0) + "_se");
        }
        if (names.size() != 2 || Sql.sameName(names.get(0), names.get(1))) {
            throw node.mistake(
                    "'as' takes a name for the prediction, or two different names: for it and for its standard error.");
        }
        return names;
    }

    private static boolean isLink(YamlNode node) {
        SourceText scale = node.text();
        if (!SCALES.contains(scale.value())) {
            throw scale.mistake("unknown scale '" + scale + "'. " + NameSuggestions.hint(scale.value(), SCALES));
        }
        return scale.value().equals("link");
    }
}
