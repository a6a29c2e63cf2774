package dev.millrace.result;

import java.util.Map;

/**
 * Something that a step found, for the summary of a run.
 *
 * @param topic the name of the step
 * @param facts what the sentence says, as numbers and text by name
 */
public record StepNote(String table, String topic, String sentence, Map<String, Object> facts) {}
