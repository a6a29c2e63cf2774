package dev.millrace.api;

/**
 * Where a class declares the columns that it reads and writes. No other column enters Java.
 *
 * <p>A column that is missing, or of another type, is a mistake in the pipeline, which is found before any row is read.
 */
public interface Columns {
    /** Reads a column of integers. */
    In.OfLong readLong(String name);

    /** Reads a column of any numbers, as the nearest doubles. */
    In.OfDouble readDouble(String name);

    In.OfBoolean readBoolean(String name);

    In.OfText readText(String name);

    /** Reads a column of timestamps or dates. A date is its start in the pipeline's time zone. */
    In.OfInstant readInstant(String name);

    /** Reads integers, or decimals with at most {@code scale} digits after the point, exactly. Each has up to 18 digits. */
    In.OfDecimal readDecimal(String name, int scale);

    Out.OfLong writeLong(String name);

    Out.OfDouble writeDouble(String name);

    Out.OfBoolean writeBoolean(String name);

    Out.OfText writeText(String name);

    Out.OfInstant writeInstant(String name);

    /** Writes a column of the type {@code decimal(18, scale)}. */
    Out.OfDecimal writeDecimal(String name, int scale);
}
