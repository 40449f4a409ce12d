package dev.growler.catalog.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What an engine remembers about files that never change. Values go when a cache is full, or when memory runs short. */
public final class Caches {
    /** Names one cache, and says how long it keeps its values. */
    public static final class Kind<K, V> {
        private final Supplier<Cache<K, V>> maker;

        private Kind(Supplier<Cache<K, V>> maker) {
            this.maker = maker;
        }

        public static <K, V> Kind<K, V> of(int size) {
            return new Kind<>(() -> create(size));
        }

        /** Its keys are told apart by identity, and a value lasts only as long as its key is in use elsewhere. */
        public static <K, V> Kind<K, V> whileKeyLives() {
            return new Kind<>(() -> builder().weakKeys().build());
        }
    }

    private final Map<Kind<?, ?>, Cache<?, ?>> all = new ConcurrentHashMap<>();

    @SuppressWarnings("unchecked")
    public <K, V> Cache<K, V> of(Kind<K, V> kind) {
        return (Cache<K, V>) all.computeIfAbsent(kind, absent -> kind.maker.get());
    }

    /** A cache that belongs to its caller. Its upkeep takes no thread. */
    public static <K, V> Cache<K, V> create(int size) {
        return builder().maximumSize(size).build();
    }

    private static Caffeine<Object, Object> builder() {
        return Caffeine.newBuilder().softValues().executor(Runnable::run);
    }
}
