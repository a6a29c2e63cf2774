package dev.millrace.internal.udf;

/** The types that the user's Java reads and writes. */
public enum UdfType {
    LONG("integers"),
    DOUBLE("numbers"),
    BOOLEAN("booleans"),
    TEXT("text"),
    INSTANT("timestamps"),
    DECIMAL("decimals");

    private final String words;

    UdfType(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }
}
