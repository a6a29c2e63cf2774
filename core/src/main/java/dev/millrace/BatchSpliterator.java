package dev.millrace;

import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads batches until one is empty. It never splits, as that would read many ahead. */
record BatchSpliterator(Supplier<Rows> next) implements Spliterator<Rows> {
    @Override
    public boolean tryAdvance(Consumer<? super Rows> action) {
        Rows batch = next.get();
        if (batch.size() > 0) {
            action.accept(batch);
        }
        return batch.size() > 0;
    }

    @Override
    public @Nullable Spliterator<Rows> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    @Override
    public int characteristics() {
        return ORDERED | NONNULL;
    }
}
