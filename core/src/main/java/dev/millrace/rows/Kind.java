package dev.millrace.rows;

/** The types that the user's Java reads and writes. */
public enum Kind {
    LONG("integers"),
    DOUBLE("numbers"),
    BOOLEAN("booleans"),
    TEXT("text"),
    INSTANT("timestamps"),
    DECIMAL("decimals");

    private final String words;

    Kind(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }
}
