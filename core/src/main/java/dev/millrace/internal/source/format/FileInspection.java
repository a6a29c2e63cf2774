package dev.millrace.internal.source.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A file to inspect, with its format and the options to read it by. */
public record FileInspection(InputFormat format, SourceFile source, ReadOptions options) implements Serializable {
    /** Ends the remedy for any bad row. */
    public static final String SET_ASIDE = ", or set such rows aside with 'bad_rows: reject'.";

    static final String UNFIT_REMEDY = ". Correct it, list it under 'missing', declare another type" + SET_ASIDE;

    public FileInspection {
        options = format.hasDateCells() ? options.withDateCells() : options;
    }

    public DataFile file() {
        return source.file();
    }

    public String name() {
        return file().name();
    }

    public long bytes() {
        return source.bytes();
    }

    public FileInspection as(InputFormat other) {
        return new FileInspection(other, source, options);
    }

    public TextFile textFile() {
        return new TextFile(
                file(), source.compression(), options.charset().orElse(UTF_8).name());
    }

    /** Checks the names of the file's columns, and returns the check of their declared types. */
    DeclaredTypeCheck typeCheck(TaskContext context, List<Column> columns, boolean hasFaults) {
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
        TimeSql times = context.times().with(RepeatedTimePolicy.LATER);
        return new DeclaredTypeCheck(columns, hasFaults, options.declared(), options.missing(), times);
    }
}
