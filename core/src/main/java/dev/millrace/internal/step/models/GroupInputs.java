package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;
import java.util.List;

/** What a fit reads of each row: the keys of its group, and the sources that the fitter expects. */
record GroupInputs(List<Column> keys, List<ModelInputs.Source> sources) implements Serializable {
    /** The rows that have a value in each source, with the numbers of their groups. */
    Query complete(Query rows, NumberedGroups groups) {
        return groups.number(rows.where(Lists.join(sources, " AND ", ModelInputs.Source::hasValue)));
    }

    /** What to load of those rows: the sources, and then the number. */
    List<ModelInputs.Source> withNumber() {
        return Lists.plus(sources, NumberedGroups.SOURCE);
    }

    /** The rows of each group, among those that were loaded. */
    GroupedIndex byGroup(ModelInputs loaded, NumberedGroups groups) {
        return loaded.rowsByValue(sources.size(), groups.count());
    }
}
