package dev.millrace.plan;

/**
 * How large tasks should be.
 *
 * @param blockRows the rows that a task aims for
 * @param heapBytes the heap that a task can have if it runs alone
 */
public record TaskSize(long blockRows, long heapBytes) {}
