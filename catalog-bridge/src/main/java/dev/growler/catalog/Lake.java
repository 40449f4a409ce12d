package dev.growler.catalog;

import dev.growler.catalog.embedded.EmbeddedCatalog;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One connection's hold on a catalog. It has one transaction at a time. */
public final class Lake implements AutoCloseable {
    private static final Pattern OTHER_KIND =
            Pattern.compile("(@|(glue|glue-rest|s3tables-rest):|[a-z][a-z0-9+]+://).*");

    private final FileJournal journal;
    private final CatalogStore store;

    public Lake(Function<FileJournal, CatalogStore> store) {
        this.journal = new FileJournal();
        this.store = store.apply(journal);
    }

    /** Opens a TARGET. Nothing is created until the first commit. */
    public static Lake open(String target, Map<String, String> properties) {
        if (!target.startsWith("file:") && OTHER_KIND.matcher(target).matches()) {
            // The rest of the text may hold a password.
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot open a catalog of the kind %s: the target must be a folder"
                            .formatted(target.replaceFirst(":.*", ":")));
        }
        Path folder = LocalPaths.path(target.isEmpty() ? "warehouse" : target);
        return new Lake(journal -> new EmbeddedCatalog(folder, properties, journal.watch(new LocalFileIO())));
    }

    /** Whether a connection property is the catalog's business. */
    public static boolean knows(String property) {
        return EmbeddedCatalog.PROPERTIES.contains(property);
    }

    public Transaction begin() {
        return new Transaction(store, journal);
    }

    @Override
    public void close() {
        store.close();
    }
}
