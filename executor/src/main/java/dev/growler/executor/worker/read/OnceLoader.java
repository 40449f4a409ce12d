package dev.growler.executor.worker.read;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.FileIO;

/** Reads a delete file once, however many data files it spans. Iceberg's loader would read it again for each. */
final class OnceLoader extends BaseDeleteLoader {
    private final Map<String, Object> loaded = new HashMap<>();

    OnceLoader(FileIO io) {
        super(deletes -> io.newInputFile(deletes.location()));
    }

    @Override
    protected boolean canCache(long size) {
        return true;
    }

    @Override
    @SuppressWarnings("unchecked")
    protected synchronized <V> V getOrLoad(String location, Supplier<V> load, long size) {
        return (V) loaded.computeIfAbsent(location, unused -> load.get());
    }
}
