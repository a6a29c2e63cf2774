package dev.millrace.internal.source.values;

/** How one file writes the values of one column. */
public enum ValueFormat {
    /** Values that DuckDB reads as they are, and text. */
    PLAIN,
    /** Numbers with a decimal point, and perhaps groups of digits. */
    POINT,
    COMMA,
    /** Dates with the day before the month, wherever that is ambiguous. */
    DAY_FIRST,
    MONTH_FIRST;

    /** Rewrites a value as DuckDB reads it. One that is not in this format stays as it is. */
    public String plain(String cell) {
        return switch (this) {
            case PLAIN -> cell;
            case POINT, COMMA ->
                NumberFormats.plain(LexicalForm.trim(cell), this).orElse(cell);
            case DAY_FIRST, MONTH_FIRST ->
                DateFormats.iso(LexicalForm.trim(cell), this).orElse(cell);
        };
    }
}
