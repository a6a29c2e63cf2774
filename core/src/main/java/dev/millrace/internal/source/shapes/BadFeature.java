package dev.millrace.internal.source.shapes;

/** A fault of one feature, which leaves the others readable. */
public final class BadFeature extends RuntimeException {
    private final String reason;
    private final String remedy;

    BadFeature(String reason) {
        this(reason, "Correct it");
    }

    BadFeature(String reason, String remedy) {
        super(reason, null, false, false);
        this.reason = reason;
        this.remedy = remedy;
    }

    public String reason() {
        return reason;
    }

    public String remedy() {
        return remedy;
    }
}
