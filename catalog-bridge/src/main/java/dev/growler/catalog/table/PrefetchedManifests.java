package dev.growler.catalog.table;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Transfers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** A table's storage, with some remote manifests in memory. Iceberg would ask for them in turn, and each length is a request too. */
public final class PrefetchedManifests extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;

    /** Larger ones take longer to parse than to wait for. */
    private static final long MOST_BYTES = 16 << 20;

    private final transient Map<String, InputFile> files = new ConcurrentHashMap<>();

    private PrefetchedManifests(FileIO io) {
        super(io);
    }

    /** The same version, for reading these manifests. It fetches them side by side. */
    public static TableVersion of(TableVersion table, List<ManifestFile> manifests) {
        List<ManifestFile> remote = manifests.stream()
                .filter(manifest -> !LocalPaths.isLocal(manifest.path()))
                .toList();
        if (remote.isEmpty() || remote.stream().mapToLong(ManifestFile::length).sum() > MOST_BYTES) {
            return table;
        }
        var io = new PrefetchedManifests(table.io());
        Transfers.forEach(remote, manifest -> {
            try (InputStream stream = table.io().newInputFile(manifest.path()).newStream()) {
                io.files.put(manifest.path(), new InMemoryInputFile(manifest.path(), stream.readAllBytes()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return new TableVersion(
                table.id(),
                table.metadata(),
                io,
                table.snapshot(),
                table.schema(),
                table.serverPlans(),
                table.caches());
    }

    @Override
    public InputFile newInputFile(String location) {
        return Optional.ofNullable(files.get(location)).orElseGet(() -> super.newInputFile(location));
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return Optional.ofNullable(files.get(location)).orElseGet(() -> super.newInputFile(location, length));
    }
}
