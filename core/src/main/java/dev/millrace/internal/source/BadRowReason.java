package dev.millrace.internal.source;

/** Why a row of text cannot be read, and what to do about it. */
record BadRowReason(String reason, String remedy) {
    static final BadRowReason TOO_LONG = new BadRowReason("the row has more than 2 million characters", "Shorten it");
}
