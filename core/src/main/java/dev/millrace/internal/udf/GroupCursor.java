package dev.millrace.internal.udf;

import dev.millrace.api.Group;
import dev.millrace.api.GroupFunction;
import java.util.Objects;
import java.util.Random;

/** The rows [first, first + size) of a sheet, as a group. */
public record GroupCursor(RowCursor sheet, int first, int size, Random random) implements Group {
    /** Hands the group over. If that throws, nothing that it emitted is kept. */
    public void play(GroupFunction.Handler handler) throws Exception {
        int before = sheet.written();
        sheet.moveTo(first);
        try {
            handler.handle(this);
        } catch (Exception thrown) {
            sheet.forgetFrom(before);
            throw thrown;
        }
        sheet.clearRow();
    }

    @Override
    public void moveTo(int row) {
        sheet.moveTo(first + Objects.checkIndex(row, size));
    }

    @Override
    public void emit() {
        sheet.keepRow();
    }
}
