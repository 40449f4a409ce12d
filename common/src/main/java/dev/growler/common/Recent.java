package dev.growler.common;

import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The values that were used last, as long as memory allows. Any thread may use it. */
public final class Recent<K, V> {
    private final int limit;
    private final Map<K, SoftReference<V>> values = new LinkedHashMap<>(16, 0.75f, true);

    public Recent(int limit) {
        this.limit = limit;
    }

    public synchronized Optional<V> get(K key) {
        return Optional.ofNullable(values.get(key)).map(SoftReference::get);
    }

    public synchronized void put(K key, V value) {
        values.put(key, new SoftReference<>(value));
        if (values.size() > limit) {
            values.remove(values.keySet().iterator().next());
        }
    }

    public synchronized void clear() {
        values.clear();
    }
}
