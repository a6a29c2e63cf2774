package dev.millrace.internal.base.collect;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A map that keeps only the entries that were used last. */
public final class LruCache<K, V> extends LinkedHashMap<K, V> {
    private final int most;
    private final Consumer<V> dropped;

    public LruCache(int most) {
        this(most, value -> {});
    }

    public LruCache(int most, Consumer<V> dropped) {
        super(16, 0.75f, true);
        this.most = most;
        this.dropped = dropped;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        if (size() > most) {
            dropped.accept(eldest.getValue());
        }
        return size() > most;
    }
}
