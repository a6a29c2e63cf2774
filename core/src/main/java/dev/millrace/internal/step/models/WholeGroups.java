package dev.millrace.internal.step.models;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;

/** Where a task finds all the rows of some groups. */
sealed interface WholeGroups extends Serializable permits WholeGroups.InPart, ShuffledGroups {
    /** The groups, their complete rows in any order, and which of those are each group's. */
    record Loaded(NumberedGroups groups, ModelInputs inputs, GroupedIndex byGroup) {}

    Loaded load(TaskContext context, GroupInputs wanted);

    /** About how many rows there are. */
    long rows();

    /** Groups that were together already. */
    record InPart(Query query, long rows) implements WholeGroups {
        @Override
        public Loaded load(TaskContext context, GroupInputs wanted) {
            NumberedGroups groups = NumberedGroups.of(context, query, wanted.keys());
            ModelInputs inputs =
                    ModelInputs.load(context, wanted.complete(query, groups), groups.rows(), wanted.withNumber());
            return new Loaded(groups, inputs, wanted.byGroup(inputs, groups));
        }
    }
}
