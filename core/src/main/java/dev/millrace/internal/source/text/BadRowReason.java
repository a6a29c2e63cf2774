package dev.millrace.internal.source.text;

/** Why a row of text cannot be read, and what to do about it. */
public record BadRowReason(String reason, String remedy) {
    public static final BadRowReason TOO_LONG =
            new BadRowReason("the row has more than 2 million characters", "Shorten it");
}
