package dev.millrace.store;

/** What was removed from a work folder. */
public record Freed(long files, long bytes) {}
