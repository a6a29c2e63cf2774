package dev.millrace.internal.source;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.Sql;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what one file holds. A bad row fails its task, unless such rows are to be rejected. */
sealed interface FileInspection extends Serializable permits InspectText, InspectParquet {
    String SET_ASIDE = ", or set such rows aside with 'bad_rows: reject'.";
    String REMEDY = ". Correct it, list it under 'missing', declare another type" + SET_ASIDE;

    FileFacts run(TaskContext context);

    /** The size of the file in bytes. */
    long weight();

    /** That of the file. */
    String name();

    /** Conversions by folded column name. */
    Map<String, StrictCast> declared();

    CellSql cells();

    /** Checks the names of the columns. */
    default DeclaredTypeCheck survey(TaskContext context, List<Column> columns, boolean hasFaults) {
        Set<String> seen = new HashSet<>();
        for (Column column : columns) {
            if (!seen.add(Sql.fold(column.name()))) {
                throw MillraceException.failure(
                        name() + " has two columns named '" + column.name() + "'. Rename one of them.");
            }
            if (column.isReserved() || column.name().isEmpty()) {
                throw MillraceException.failure(name() + " has a column named '" + column.name()
                        + "', but a name is not blank, and does not start with " + Sql.RESERVED + ". Rename it.");
            }
        }
        return new DeclaredTypeCheck(
                columns, hasFaults, declared(), cells(), context.times().with(RepeatedTimePolicy.LATER));
    }
}
