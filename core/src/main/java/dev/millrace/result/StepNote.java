package dev.millrace.result;

import java.util.Map;

/**
 * A warning or finding from a step, for the summary of a run.
 *
 * @param topic the name of the step
 * @param facts what the sentence says, as numbers and text by name
 */
public record StepNote(String table, String topic, String sentence, Map<String, Object> facts) {}
