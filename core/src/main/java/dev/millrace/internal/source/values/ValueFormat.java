package dev.millrace.internal.source.values;

/** How one file writes the values of one column. */
public enum ValueFormat {
    /** As DuckDB reads them, or as text. */
    PLAIN,
    /** Numbers with a decimal point, and perhaps groups of digits. */
    POINT,
    COMMA,
    /** Dates with the day before the month, wherever that is in doubt. */
    DAY_FIRST,
    MONTH_FIRST;

    /** A value as DuckDB reads it. One that is not in this spelling stays as it is. */
    public String plain(String cell) {
        return switch (this) {
            case PLAIN -> cell;
            case POINT, COMMA -> NumberFormats.plain(LexicalForm.trim(cell), this).orElse(cell);
            case DAY_FIRST, MONTH_FIRST ->
                DateFormats.iso(LexicalForm.trim(cell), this).orElse(cell);
        };
    }
}
