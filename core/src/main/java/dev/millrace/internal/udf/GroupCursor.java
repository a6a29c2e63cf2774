package dev.millrace.internal.udf;

import dev.millrace.api.Group;
import dev.millrace.api.GroupFunction;
import java.util.Objects;
import java.util.Random;

/** The rows [first, first + size) of a cursor, as a group. */
public record GroupCursor(RowCursor cursor, int first, int size, Random random) implements Group {
    /** Passes the group to a handler. If that throws, the rows that it emitted are discarded. */
    public void process(GroupFunction.Handler handler) throws Exception {
        int before = cursor.written();
        cursor.moveTo(first);
        try {
            handler.handle(this);
        } catch (Exception thrown) {
            cursor.rollBackTo(before);
            throw thrown;
        }
        cursor.clearRow();
    }

    @Override
    public void moveTo(int row) {
        cursor.moveTo(first + Objects.checkIndex(row, size));
    }

    @Override
    public void emit() {
        cursor.commitRow();
    }
}
