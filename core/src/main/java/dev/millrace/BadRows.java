package dev.millrace;

import java.util.Locale;

/** What becomes of a row that cannot be read, or on which code throws. */
public enum BadRows {
    /** It stops the run. */
    FAIL,
    /** It is counted, and written with the reason to the table's rejects file. */
    REJECT;

    StepOptions in(StepOptions settings) {
        return settings.with("bad_rows", name().toLowerCase(Locale.ROOT));
    }
}
