package dev.millrace.models;

import dev.millrace.error.Nearest;
import dev.millrace.error.Text;
import dev.millrace.plan.KeyPair;
import dev.millrace.sql.Column;
import java.util.List;

/**
 * Finds the columns that models need in the rows that they are to predict.
 *
 * @param with the name of the models' table
 */
record Matching(Text with, List<Column> ofRows, List<Column> ofModels) {
    KeyPair.Bound key(String group) {
        Column ofModel = Column.find(ofModels, group)
                .orElseThrow(() -> with.mistake("the models were fitted for each '" + group + "', but '" + with
                        + "' no longer has that column. Keep it under that name."));
        return KeyPair.bind(find(group, "were fitted for each"), ofModel, with.value(), with.place());
    }

    Inputs.Source source(Model.Need need) {
        Column column = find(need.column(), "need");
        if (!(need.isFactor() ? Variable.canBeFactor(column.type()) : Variable.canBeNumber(column.type()))) {
            throw with.mistake("the models in '" + with + "' take '" + need.column() + "' as a "
                    + (need.isFactor() ? "factor" : "number") + ", but here " + column.described()
                    + ". Convert it with 'mutate'.");
        }
        return Variable.source(column, need.isFactor());
    }

    private Column find(String name, String why) {
        return Column.find(ofRows, name)
                .orElseThrow(() -> with.mistake("the models in '" + with + "' " + why + " '" + name
                        + "', but these rows have no such column. " + Nearest.hint(name, Column.names(ofRows))));
    }
}
