package dev.millrace.internal.source.format;

import dev.millrace.internal.plan.PartBatches;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Where a table has many small files, a task for each would cost far more than reading it, so neighbours share one. */
public final class SmallFileBatches {
    /** With fewer, a task for each costs little, and a changed file reruns least. */
    private static final int MIN_FILES = 64;

    private static final long MAX_BYTES = 64 << 10;
    private static final int ANCHOR_SPACING = 128;
    private static final int MAX_BATCH = 2 * ANCHOR_SPACING;

    private SmallFileBatches() {}

    /** The files in order, as batches of small ones and larger ones alone. A new or changed file seldom moves another batch. */
    public static <T> List<List<T>> batches(List<T> files, Function<T, String> name, ToLongFunction<T> bytes) {
        Predicate<T> isSmall = file -> bytes.applyAsLong(file) <= MAX_BYTES;
        return PartBatches.cut(
                files,
                file -> isSmall.test(file) ? 1 : MAX_BATCH,
                files.stream().filter(isSmall).count() < MIN_FILES ? 1 : MAX_BATCH,
                file -> PartBatches.isAnchor(name.apply(file), ANCHOR_SPACING));
    }
}
