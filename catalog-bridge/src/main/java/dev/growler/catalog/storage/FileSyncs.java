package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The syncs of new local files. A writer waits for each, except between {@link #defer} and {@link #await}. */
final class FileSyncs {
    private final Map<String, GrowlerException> failures = new ConcurrentHashMap<>();
    private @Nullable Transfers deferred;

    synchronized void defer() {
        if (deferred == null) {
            deferred = new Transfers();
        }
    }

    void sync(String location, Path file) {
        if (!startInBackground(location, file)) {
            Disk.sync(file);
        }
    }

    /** Gives the failures, by the file's location. */
    synchronized Map<String, GrowlerException> await() {
        Transfers started = deferred;
        deferred = null;
        if (started != null) {
            started.close();
        }
        Map<String, GrowlerException> failed = Map.copyOf(failures);
        failures.clear();
        return failed;
    }

    private synchronized boolean startInBackground(String location, Path file) {
        if (deferred == null) {
            return false;
        }
        deferred.start(() -> {
            try {
                Disk.sync(file);
            } catch (GrowlerException e) {
                failures.put(location, e);
            }
        });
        return true;
    }
}
