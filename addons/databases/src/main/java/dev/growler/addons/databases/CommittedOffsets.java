package dev.growler.addons.databases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.OffsetBackingStore;
import org.apache.kafka.connect.util.Callback;

/**
 * Debezium's store of offsets, which here knows only what Iceberg has committed and ignores what it is told. So the
 * engine starts from there, and acknowledges no more than that.
 */
public final class CommittedOffsets implements OffsetBackingStore {
    /** Each open engine's offset as JSON, by its name. The engine makes its store by itself. */
    static final Map<String, String> OF_ENGINES = new ConcurrentHashMap<>();

    private String engine = "";

    @Override
    public void configure(WorkerConfig config) {
        engine = String.valueOf(config.originals().get("name"));
    }

    @Override
    public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
        byte[] offset = requireNonNull(OF_ENGINES.get(engine)).getBytes(UTF_8);
        return CompletableFuture.completedFuture(
                keys.stream().collect(Collectors.toMap(key -> key, key -> ByteBuffer.wrap(offset))));
    }

    @Override
    public Future<Void> set(Map<ByteBuffer, ByteBuffer> values, Callback<Void> callback) {
        callback.onCompletion(null, null);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public Set<Map<String, Object>> connectorPartitions(String connector) {
        return Set.of();
    }

    @Override
    public void start() {}

    @Override
    public void stop() {}
}
