package dev.millrace;

/** A row for each key and each multiple of a period, from that key's first event to the table's end. */
public final class Grid {
    final StepOptions settings;

    private Grid(StepOptions settings) {
        this.settings = settings;
    }

    /** A period, such as {@code 1s} or {@code 1mo}. */
    public static Grid every(String period) {
        return new Grid(StepOptions.empty().with("every", period));
    }

    /** The key columns, in place of the table's. */
    public Grid by(String... columns) {
        return new Grid(settings.with("by", ApiCall.here().texts(columns)));
    }

    /** Gives every key of another table every instant, from the first event of any. */
    public Grid keys(Table keys) {
        return new Grid(settings.withReference("keys", keys));
    }

    /** The first instant that a row may have, such as {@code 2024-01-31} or {@code 2024-01-31T09:30:00Z}. */
    public Grid from(String instant) {
        return new Grid(settings.with("from", instant));
    }

    /** The instant that all rows lie before. */
    public Grid to(String instant) {
        return new Grid(settings.with("to", instant));
    }

    /** The limit on the rows that it may make. */
    public Grid maxRows(long rows) {
        return new Grid(settings.with("max_rows", rows));
    }
}
