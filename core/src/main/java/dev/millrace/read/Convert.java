package dev.millrace.read;

import dev.millrace.plan.Blocks;
import dev.millrace.sql.Query;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;

/** Converts one text file to a block, in the order of its rows. */
record Convert(Query query, long weight) implements Task<Written> {
    @Override
    public Written run(Workbench bench) {
        return bench.write(query, Blocks.format(Blocks.ROW_GROUP));
    }

    @Override
    public Class<Written> resultType() {
        return Written.class;
    }

    @Override
    public boolean usesSpareCores() {
        return true;
    }
}
