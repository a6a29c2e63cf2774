package dev.millrace.internal.sink;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;

/** Where a table goes: to files, or to a table in a database. */
public sealed interface Sink permits FileSink, DatabaseSink {
    /** The rows in their final form, ready to publish. */
    sealed interface Ready permits FileSink.Rendered, DatabaseSink.Rendered {
        long rows();

        /** The path or the table, as the pipeline has it. */
        SourceText name();
    }

    /** Writes each part in the final format, into the store. */
    Ready render(PlanningContext planning, PlannedTable table);
}
