package dev.growler.executor.decoded;

import static java.util.Objects.requireNonNullElseGet;

import dev.growler.catalog.storage.Disk;
import dev.growler.executor.duck.ScratchFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An engine's decoded copies, which its sessions share. They go when the last session closes. */
public final class DecodedCopies {
    /** The one that was used longest ago comes first. */
    private final List<DecodedCopy> copies = new ArrayList<>();

    private final Set<AttachedCopies> sessions = ConcurrentHashMap.newKeySet();
    /** The number of the last query that used each copy, by its path. */
    private final Map<Path, Long> lastUses = new HashMap<>();

    private final Rereads rereads = new Rereads();
    private @Nullable ScratchFolder folder;

    private long queries;
    private long made;
    private long erasures;

    Rereads rereads() {
        return rereads;
    }

    synchronized void join(AttachedCopies session) {
        sessions.add(session);
    }

    synchronized void leave(AttachedCopies session) {
        sessions.remove(session);
        if (sessions.isEmpty() && folder != null) {
            copies.clear();
            folder.close();
            folder = null;
        }
    }

    synchronized List<DecodedCopy> of(String table) {
        return copies.stream().filter(copy -> copy.table().equals(table)).toList();
    }

    synchronized boolean has(String name) {
        return copies.stream().anyMatch(copy -> copy.name().equals(name));
    }

    synchronized void countQuery() {
        queries++;
    }

    synchronized void touch(DecodedCopy copy) {
        if (copies.removeIf(other -> other.path().equals(copy.path()))) {
            copies.add(copy);
            lastUses.put(copy.path(), queries);
        }
    }

    /** The size of the copies that pass a test and that any of the last so many queries has used. */
    synchronized long bytesInUse(long lastQueries, Predicate<DecodedCopy> test) {
        lastUses.keySet().retainAll(copies.stream().map(DecodedCopy::path).toList());
        return copies.stream()
                .filter(copy -> queries - lastUses.getOrDefault(copy.path(), queries) < lastQueries)
                .filter(test)
                .mapToLong(DecodedCopy::bytes)
                .sum();
    }

    /** Has the function write a copy into a new file, and then evicts others until all fit into so many bytes. */
    void add(Function<Path, DecodedCopy> writer, long size) {
        Path path;
        long erasuresBefore;
        synchronized (this) {
            folder = requireNonNullElseGet(folder, ScratchFolder::inTemporaryFolder);
            path = folder.path().resolve("decoded" + made++);
            erasuresBefore = erasures;
        }
        DecodedCopy copy;
        try {
            copy = writer.apply(path);
        } catch (RuntimeException e) {
            Disk.discard(path);
            throw e;
        }
        synchronized (this) {
            remove(copy::holdsAllOf);
            copies.add(copy);
            remove(other -> erasures != erasuresBefore && other.path().equals(path));
            while (copies.stream().mapToLong(DecodedCopy::bytes).sum() > size) {
                Disk.discard(copies.remove(0).path());
            }
        }
        sessions.forEach(AttachedCopies::closeRemoved);
    }

    /** Deletes every copy, and any that is being written. */
    void clear() {
        synchronized (this) {
            erasures++;
            remove(copy -> true);
        }
        sessions.forEach(AttachedCopies::closeRemoved);
    }

    private void remove(Predicate<DecodedCopy> test) {
        copies.stream().filter(test).forEach(copy -> Disk.discard(copy.path()));
        copies.removeIf(test);
    }
}
