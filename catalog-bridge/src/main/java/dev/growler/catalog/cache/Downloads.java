package dev.growler.catalog.cache;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Transfers;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** The remote files that one statement reads. They stay on the disk until it ends, however small the cache is. */
public final class Downloads implements AutoCloseable {
    private interface Step {
        void run() throws IOException;
    }

    private final FileCache cache;
    private final Runnable checkCancelled;
    private final Map<String, CachedFile> files = new ConcurrentHashMap<>();

    private volatile boolean partial;

    public Downloads(FileCache cache, Runnable checkCancelled) {
        this.cache = cache;
        this.checkCancelled = checkCancelled;
    }

    /** Fetches a table's Parquet files side by side: the columns with these ids, or all. */
    public void fetch(FileIO io, Collection<? extends ContentFile<?>> stored, Optional<IntPredicate> columns) {
        partial |= columns.isPresent() && !stored.isEmpty();
        var distinct = new LinkedHashMap<String, ContentFile<?>>();
        stored.forEach(file -> distinct.put(file.location(), file));
        var wanted = new ConcurrentHashMap<String, List<Range>>();
        Transfers.forEach(
                distinct.values(),
                file -> step(file.location(), () -> {
                    CachedFile copy = parquet(io, file);
                    boolean inParts = columns.isPresent() && ParquetRanges.endsAsParquet(copy);
                    wanted.put(
                            file.location(),
                            inParts ? ParquetRanges.of(copy, columns.get()) : List.of(new Range(0, copy.length())));
                }));
        fill(wanted);
    }

    /** Fetches whole files to these paths. They may be written again under their names, so the cache keeps none. */
    public void fetchAll(FileIO io, Map<Path, FolderEntry> listed) {
        try (var transfers = new Transfers()) {
            listed.forEach((path, file) -> {
                attempt(file.location(), () -> Files.createFile(path));
                var copy = new CachedFile(
                        io.newInputFile(file.location(), file.size()),
                        file.size(),
                        path,
                        path.resolveSibling(FileCache.RANGES),
                        bytes -> {});
                copy.missing(List.of(new Range(0, file.size())))
                        .forEach(piece -> transfers.start(() -> step(file.location(), () -> copy.fetch(piece))));
            });
        }
    }

    /** The copy of a file that has been fetched. */
    public Path pathOf(String location) {
        return requireNonNull(files.get(location)).path();
    }

    /** For columns that a cluster's tasks leave out. */
    public void notePartial() {
        partial = true;
    }

    /** Whether it has left out some columns. */
    public boolean isPartial() {
        return partial;
    }

    /** A tool that rewrites a delete file may leave its old length on record. */
    private CachedFile parquet(FileIO io, ContentFile<?> file) throws IOException {
        String location = file.location();
        CachedFile known = files.get(location);
        if (known != null) {
            return known;
        }
        CachedFile copy =
                cache.open(io.newInputFile(location, file.fileSizeInBytes()), file.fileSizeInBytes(), storeOf(io));
        files.put(location, copy);
        try {
            if (ParquetRanges.endsAsParquet(copy)) {
                return copy;
            }
        } catch (IOException | RuntimeException e) {
            if (io.newInputFile(location).getLength() == copy.length()) {
                throw e;
            }
        }
        Disk.discard(copy.path());
        InputFile real = io.newInputFile(location);
        copy = cache.open(real, real.getLength(), storeOf(io));
        files.put(location, copy);
        return copy;
    }

    /** Two stores may have a bucket of one name. */
    private static String storeOf(FileIO io) {
        return io.properties().getOrDefault("s3.endpoint", "") + "\n";
    }

    private void fill(Map<String, List<Range>> wanted) {
        try (var transfers = new Transfers()) {
            wanted.forEach((location, ranges) -> {
                CachedFile copy = requireNonNull(files.get(location));
                copy.missing(ranges).forEach(piece -> transfers.start(() -> step(location, () -> copy.fetch(piece))));
            });
        } finally {
            Transfers.forEach(
                    wanted.keySet(), location -> attempt(location, requireNonNull(files.get(location))::publish));
        }
    }

    private void step(String location, Step step) {
        checkCancelled.run();
        attempt(location, step);
    }

    private static void attempt(String location, Step step) {
        try {
            step.run();
        } catch (GrowlerException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new GrowlerException(SqlState.IO_ERROR, "Cannot fetch " + location + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        files.values().forEach(file -> Disk.discard(file.path()));

        files.clear();
        cache.trimIfDue();
    }
}
