package dev.millrace.read;

import dev.millrace.error.MillraceException;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Query;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;

/**
 * Converts one text file to a block, in the order of its rows.
 *
 * @param rows how many its inspection kept
 */
record Convert(Query query, int columns, long rows) implements Task<Written> {
    @Override
    public Written run(Workbench bench) {

        Written block = bench.write(query, Blocks.format(columns));
        if (block.rows() != rows) {
            throw MillraceException.failure(block.file().name() + " gave " + block.rows() + " rows of a file that had "
                    + rows + " when it was inspected. Check its quotes, and that nothing is writing to it.");
        }
        return block;
    }

    @Override
    public Class<Written> resultType() {
        return Written.class;
    }

    @Override
    public long weight() {
        return rows;
    }

    @Override
    public boolean usesSpareCores() {
        return true;
    }
}
