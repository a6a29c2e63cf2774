package dev.millrace.internal.step.models;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;

/** Where a task finds all the rows of some groups. */
sealed interface WholeGroups extends Serializable permits WholeGroups.InPart, ShuffledGroups {
    /** A row of keys for each group in order, the groups' rows in any order, and the complete ones of each group. */
    record Loaded(Query keys, ModelInputs inputs, GroupedIndex byGroup) {}

    Loaded load(TaskContext context, GroupInputs wanted);

    /** About how many rows there are. */
    long rows();

    /** Groups that were together already. */
    record InPart(Query query, long rows) implements WholeGroups {
        @Override
        public Loaded load(TaskContext context, GroupInputs wanted) {
            NumberedGroups groups = NumberedGroups.of(context, query, wanted.keys());
            ModelInputs inputs = ModelInputs.load(context, groups.number(query), groups.rows(), wanted.withNumber());
            return new Loaded(groups.named(), inputs, wanted.byGroup(inputs, groups));
        }
    }
}
