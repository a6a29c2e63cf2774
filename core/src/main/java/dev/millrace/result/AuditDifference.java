package dev.millrace.result;

import java.time.Instant;

/**
 * An example of a row whose value depends on later data.
 *
 * @param row its key and time, in words
 * @param whole its value in a run
 * @param past its value from what was known at the cut-off
 */
public record AuditDifference(Instant cutOff, String row, String whole, String past) {}
