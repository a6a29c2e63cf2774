package dev.millrace.internal.database;

/**
 * What Millrace last wrote to a table.
 *
 * @param source a hash of what the rows were made from
 * @param mark see {@link Dialect#mark}
 */
record LoadReceipt(String source, long rows, String mark) {
    static final LoadReceipt NONE = new LoadReceipt("-", 0, "-");
}
