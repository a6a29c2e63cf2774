package dev.millrace.internal.database;

/** A table and its receipt, as the first version with receipts left them. The hashes in the tests were written by that version. */
final class StoredReceipt {
    static final String TABLE = " (id int, name char(4), x real, at timestamp NULL, flag boolean)";
    static final String SAME_CSV = "id,name,x,at,flag\n1,ab,0.5,2024-01-01 10:00:00,true\n2,,,,\n";
    static final String OTHER_CSV = "id\n3\n";

    private StoredReceipt() {}

    /** @param mark an SQL expression */
    static String sql(String receipts, String sourceHash, String mark) {
        return "CREATE TABLE " + receipts + " (table_name VARCHAR(255) NOT NULL PRIMARY KEY,"
                + " format_version INTEGER NOT NULL, source_hash VARCHAR(64) NOT NULL,"
                + " row_count DECIMAL(19) NOT NULL, mark VARCHAR(64) NOT NULL);"
                + "INSERT INTO " + receipts + " VALUES ('t', 1, '" + sourceHash + "', 2, " + mark + ")";
    }
}
