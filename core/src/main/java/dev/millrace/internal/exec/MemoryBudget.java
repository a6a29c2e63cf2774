package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;
import java.io.Serializable;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One process's memory, split between the Java heap and DuckDB. The launcher sizes the heap by the same rule. */
public record MemoryBudget(long heapBytes, long databaseBytes) implements Serializable {
    /** What the JVM and DuckDB's library take before they hold any data. */
    public static final long FIXED_BYTES = 224L << 20;

    /** Below this, a database cannot hold its buffers for CSV and a row group of Parquet. */
    public static final long MIN_DATABASE_BYTES = 96L << 20;

    private static final long MIN_PROCESS_BYTES = 512L << 20;
    private static final int HEAP_PERCENT = 65;
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,7})([mgt])b?");

    /** Reads a size such as 4g or 1500m. */
    public static long parse(String size) {
        Matcher parts = SIZE.matcher(size);
        if (!parts.matches()) {
            throw MillraceException.mistake("--memory is a whole number and m, g or t, as in 4g, not '" + size + "'.");
        }
        long bytes = Long.parseLong(parts.group(1))
                << (20 + 10 * "mgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT)));
        if (bytes < MIN_PROCESS_BYTES) {
            throw MillraceException.mistake("--memory must be at least 512m, not " + size + ".");
        }
        return bytes;
    }

    public static MemoryBudget ofProcess(long bytes) {
        long heap = (bytes - FIXED_BYTES) / 100 * HEAP_PERCENT;
        return new MemoryBudget(heap, bytes - FIXED_BYTES - heap);
    }

    /** The split in which the heap has this size. */
    public static MemoryBudget aroundHeap(long heapBytes) {
        return new MemoryBudget(
                heapBytes, Math.max(MIN_DATABASE_BYTES, heapBytes / HEAP_PERCENT * (100 - HEAP_PERCENT)));
    }

    /** The part of the heap's share that this JVM has not taken from the system, less a margin for it to grow by. */
    long unusedHeapBytes() {
        return Math.max(0, heapBytes - Runtime.getRuntime().totalMemory() - heapBytes / 16);
    }

    /** The memory of this JVM, within a limit on the whole process if there is one. */
    public static MemoryBudget here(OptionalLong processBytes) {
        long heap = Runtime.getRuntime().maxMemory();
        if (processBytes.isEmpty()) {
            return aroundHeap(heap);
        }
        MemoryBudget wanted = ofProcess(processBytes.getAsLong());
        return new MemoryBudget(Math.min(heap, wanted.heapBytes()), wanted.databaseBytes());
    }
}
