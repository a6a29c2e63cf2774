package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;
import java.util.List;

/** What a fit reads of each row: the keys of its group, and the sources that the fitter expects. */
record GroupInputs(List<Column> keys, List<ModelInputs.Source> sources) implements Serializable {
    /** What to load of rows that have the numbers of their groups: the sources, and then the number. */
    List<ModelInputs.Source> withNumber() {
        return Lists.plus(sources, NumberedGroups.SOURCE);
    }

    /** The complete rows of each group. A filter in SQL would make DuckDB compute the sources twice. */
    GroupedIndex byGroup(ModelInputs loaded, NumberedGroups groups) {
        return loaded.completeRowsByValue(sources.size(), groups.count());
    }
}
