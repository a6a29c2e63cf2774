package dev.millrace.internal.step.models;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.sql.Column;
import java.util.List;

/**
 * Finds the columns that models need in the rows that they are to predict.
 *
 * @param with the name of the models' table
 */
record PredictorColumns(SourceText with, List<Column> ofRows, List<Column> ofModels) {
    JoinKey.Bound key(String group) {
        Column ofModel = Column.find(ofModels, group)
                .orElseThrow(() -> with.mistake("the models were fitted for each '" + group + "', but '" + with
                        + "' no longer has that column. Keep it under that name."));
        return JoinKey.bind(find(group, "were fitted for each"), ofModel, with.value(), with.place());
    }

    ModelInputs.Source source(String name, boolean isFactor) {
        Column column = find(name, "need");
        if (!(isFactor ? ModelVariable.canBeFactor(column.type()) : ModelVariable.canBeNumber(column.type()))) {
            throw with.mistake(
                    "the models in '" + with + "' take '" + name + "' as a " + (isFactor ? "factor" : "number")
                            + ", but here " + column.described() + ". Convert it with 'mutate'.");
        }
        return ModelVariable.source(column, isFactor);
    }

    private Column find(String name, String why) {
        return Column.find(ofRows, name)
                .orElseThrow(() -> with.mistake(
                        "the models in '" + with + "' " + why + " '" + name + "', but these rows have no such column. "
                                + NameSuggestions.hint(name, Column.names(ofRows))));
    }
}
