package dev.millrace.internal.base.files;

import java.io.Serializable;

/** Some rows whose times, in nanoseconds, run from {@code first} to {@code last} inclusive. */
public record TimeRange(long rows, long first, long last) implements Serializable {}
