package dev.millrace.result;

/** What was removed from a work folder. */
public record FreedSpace(long files, long bytes) {}
