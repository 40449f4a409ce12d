package dev.growler.catalog.storage;

import dev.growler.common.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * The files that a transaction has made, and those that it wants deleted. The former go if it rolls back, the latter
 * only once it has committed.
 */
public final class FileJournal {
    /** A point to roll back to. */
    public record Mark(int created, int doomed) {}

    /** For a local file, the folders inside {@code keptFolder} go with it if they are left empty. */
    public record Entry(
            FileIO io, String location, @Nullable Path keptFolder) {}

    private final List<Entry> created = new ArrayList<>();
    private final List<Entry> doomed = new ArrayList<>();
    private final FileSyncs syncs = new FileSyncs();

    /** A view of the storage whose writes and deletes go through this journal. */
    public FileIO watch(FileIO io) {
        return new ForwardingFileIO(io) {
            @Override
            public OutputFile newOutputFile(String location) {
                Path folder = LocalPaths.isLocal(location) ? Disk.existingFolderOf(LocalPaths.path(location)) : null;
                record(created, new Entry(io, location, folder));
                OutputFile file = super.newOutputFile(location);
                return file instanceof LocalOutputFile
                        ? new LocalOutputFile(file.location(), path -> syncs.sync(location, path))
                        : file;
            }

            @Override
            public void deleteFile(String location) {
                record(doomed, new Entry(io, location, null));
            }
        };
    }

    /** Lets the work go on while its local files are synced. Nothing may be committed before {@link #awaitSyncs}. */
    public void deferSyncs() {
        syncs.defer();
    }

    /** Returns once all its files are on the disk. Those that are written afterwards are synced as they are closed. */
    public void awaitSyncs() {
        syncs.await().forEach((location, failure) -> {
            if (hasCreated(location)) {
                throw failure;
            }
        });
    }

    public synchronized List<Entry> created() {
        return List.copyOf(created);
    }

    /** Takes over what another process has made for the transaction. */
    public synchronized void adopt(List<Entry> made) {
        created.addAll(made);
    }

    public synchronized Mark mark() {
        return new Mark(created.size(), doomed.size());
    }

    public synchronized void rollbackTo(Mark mark) {
        doomed.subList(mark.doomed(), doomed.size()).clear();
        List<Entry> undone = created.subList(mark.created(), created.size());
        // The statement may have failed because the store is silent, and must not wait for it once more.
        deleteAll(undone, transfers -> transfers.awaitWhileMoving(Duration.ofSeconds(5)));
        for (int i = undone.size() - 1; i >= 0; i--) {
            Entry entry = undone.get(i);
            if (entry.keptFolder() != null) {
                Disk.pruneFolders(LocalPaths.path(entry.location()), entry.keptFolder());
            }
        }
        undone.clear();
        if (created.isEmpty()) {
            // No commit may follow to collect them.
            syncs.await();
        }
    }

    public synchronized boolean hasCreated(String location) {
        return created.stream().anyMatch(entry -> entry.location().equals(location));
    }

    /** Takes back the wish to have these files deleted. */
    public synchronized void spare(Set<String> locations) {
        doomed.removeIf(entry -> locations.contains(entry.location()));
    }

    /** Tells of the files that could not be deleted, if any. */
    public synchronized Optional<String> commit() {
        List<RuntimeException> failures = deleteAll(doomed, transfers -> {});
        abandon();
        return failures.stream()
                .findFirst()
                .map(first -> "%s could not be deleted, though no table uses them: %s"
                        .formatted(Words.count(failures.size(), "file"), first.getMessage()));
    }

    /** Deletes nothing, for when it is not known which files the tables now use. */
    public synchronized void abandon() {
        created.clear();
        doomed.clear();
    }

    private synchronized void record(List<Entry> entries, Entry entry) {
        entries.add(entry);
    }

    /** No table uses these files, so a failure leaves only an orphan, and must not hide how the transaction ended. */
    private static List<RuntimeException> deleteAll(List<Entry> entries, Consumer<Transfers> beforeClosing) {
        List<RuntimeException> failures = Collections.synchronizedList(new ArrayList<>());
        try (var transfers = new Transfers()) {
            for (Entry entry : entries) {
                Runnable delete = () -> {
                    try {
                        entry.io().deleteFile(entry.location());
                    } catch (RuntimeException e) {
                        failures.add(e);
                    }
                };
                if (LocalPaths.isLocal(entry.location())) {
                    delete.run();
                } else {
                    transfers.start(delete);
                }
            }
            beforeClosing.accept(transfers);
        }
        return failures;
    }
}
