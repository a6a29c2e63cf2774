package dev.millrace.task;

import java.io.Serializable;

/**
 * How DuckDB writes a file.
 *
 * @param options the options of its COPY statement
 */
public record FileFormat(String suffix, String options) implements Serializable {}
