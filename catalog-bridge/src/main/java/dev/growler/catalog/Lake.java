package dev.growler.catalog;

import dev.growler.catalog.embedded.EmbeddedCatalog;
import dev.growler.catalog.storage.CancellableFileIO;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;

/** One connection's hold on a catalog. It has one transaction at a time. */
public final class Lake implements AutoCloseable {
    private static final Pattern OTHER_KIND =
            Pattern.compile("(@|(glue|glue-rest|s3tables-rest):|[a-z][a-z0-9+]+://).*");

    private final FileJournal journal;
    private final CatalogStore store;

    /** The function gives the catalog, which must reach its files through the storage that it is handed. */
    public Lake(FileIO storage, Function<FileIO, CatalogStore> store, Cancellation cancellation) {
        this.journal = new FileJournal();
        this.store = store.apply(new CancellableFileIO(journal.watch(storage), cancellation));
    }

    /** Opens a TARGET. Nothing is created until the first commit. */
    public static Lake open(String target, Map<String, String> properties, Cancellation cancellation) {
        if (!target.startsWith("file:") && OTHER_KIND.matcher(target).matches()) {
            // The rest of the text may hold a password.
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot open a catalog of the kind %s: the target must be a folder"
                            .formatted(target.replaceFirst(":.*", ":")));
        }
        Path folder = LocalPaths.path(target.isEmpty() ? "warehouse" : target);
        return new Lake(
                new LocalFileIO(), io -> new EmbeddedCatalog(folder, properties, io, cancellation), cancellation);
    }

    /** Whether a connection property is the catalog's business. */
    public static boolean knows(String property) {
        return EmbeddedCatalog.PROPERTIES.contains(property);
    }

    /** The folders of this machine in which its tables lie now, and in which new ones will. */
    public List<Path> localFolders() {
        var folders = new ArrayList<Path>();
        Stream.concat(store.warehouse().stream(), store.storedLocations().stream())
                .filter(LocalPaths::isLocal)
                .map(location -> LocalPaths.path(location).toAbsolutePath().normalize())
                .filter(path -> folders.stream().noneMatch(path::startsWith) && !Files.isRegularFile(path))
                .forEachOrdered(folders::add);
        return folders;
    }

    public Transaction begin() {
        return new Transaction(store, journal);
    }

    @Override
    public void close() {
        store.close();
    }
}
