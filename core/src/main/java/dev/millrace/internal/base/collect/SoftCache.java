package dev.millrace.internal.base.collect;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A thread-safe cache. The garbage collector drops the values that are not in use if it needs the room. */
public final class SoftCache<K, V> {
    private final Map<K, SoftReference<V>> values = new HashMap<>();

    public synchronized V get(K key, Supplier<V> load) {
        SoftReference<V> cached = values.get(key);
        V value = cached == null ? null : cached.get();
        if (value == null) {
            value = load.get();
            values.values().removeIf(other -> other.get() == null);
            values.put(key, new SoftReference<>(value));
        }
        return value;
    }
}
