package dev.millrace.internal.sql;

import java.io.Serializable;

/** A Parquet file of which a query reads only the rows [first, end). The query's own text must keep to them. */
public record FileRows(DataFile file, long first, long end) implements Serializable {
    /** The whole of a file, in any format. */
    public static FileRows all(DataFile file) {
        return new FileRows(file, 0, Long.MAX_VALUE);
    }

    /** Only what the footer says. */
    public static FileRows none(DataFile file) {
        return new FileRows(file, 0, 0);
    }

    boolean isAll() {
        return first == 0 && end == Long.MAX_VALUE;
    }

    public boolean covers(FileRows other) {
        return file.location().equals(other.file.location())
                && (other.first == other.end || (first <= other.first && other.end <= end));
    }
}
