package dev.growler.catalog;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.open.CatalogTarget;
import dev.growler.catalog.sql.ServerPools;
import dev.growler.catalog.storage.CancellableFileIO;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.common.Cancellation;
import dev.growler.common.WarehouseFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;

/** One connection's hold on its catalogs. It has one transaction at a time. */
public final class CatalogConnection implements AutoCloseable {
    private final FileJournal journal = new FileJournal();
    private final Cancellation cancellation;
    private final Catalogs catalogs;
    private final ServerPools pools;
    private Transaction latest;

    /** The function gives the catalog, which must reach its files only through storage on which it has put the hold. */
    public CatalogConnection(
            Function<UnaryOperator<FileIO>, CatalogStore> store,
            ServerPools pools,
            Caches caches,
            Cancellation cancellation) {
        this.pools = pools;
        this.cancellation = cancellation;
        this.catalogs = new Catalogs(store.apply(this::hold), caches);
        this.latest = new Transaction(catalogs, journal, cancellation);
    }

    /** The folders of this machine in which its tables lie now, and in which new ones will. */
    public List<Path> localFolders() {
        var folders = new ArrayList<Path>();
        Stream.concat(catalogs.first().placement().warehouse().stream(), catalogs.first().storedLocations().stream())
                .filter(LocalPaths::isLocal)
                .map(location -> LocalPaths.path(location).toAbsolutePath().normalize())
                .filter(path -> folders.stream().noneMatch(path::startsWith) && !Files.isRegularFile(path))
                .forEachOrdered(folders::add);
        return folders;
    }

    /** The places that its catalogs keep for themselves, and the files that their tables use. */
    public WarehouseFiles files() {
        return latest.warehouseFiles();
    }

    public void attach(String name, CatalogTarget target, boolean readOnly) {
        catalogs.attach(name, target.open(this::hold, pools, cancellation), readOnly);
    }

    public boolean isAttached(TableIdentifier table) {
        return !catalogs.rootOf(table.namespace()).isEmpty();
    }

    public void detach(String name) {
        catalogs.detach(name);
    }

    /** Tries the first catalog and its storage, and reports line by line. */
    public void check(boolean mayWrite, Consumer<String> report) {
        FileJournal.Mark before = journal.mark();
        try {
            new CatalogCheck(catalogs.first(), report).run(mayWrite);
        } finally {
            journal.rollbackTo(before);
        }
    }

    /** Has tables read from storage again, though they are unchanged. */
    public void forget() {
        catalogs.all().forEach(CatalogStore::forget);
    }

    /** Has files that another process made deleted unless the open transaction commits. */
    public void adopt(List<FileJournal.Entry> made) {
        journal.adopt(made);
    }

    public Transaction begin() {
        latest = new Transaction(catalogs, journal, cancellation);
        return latest;
    }

    @Override
    public void close() {
        catalogs.all().forEach(CatalogStore::close);
    }

    private FileIO hold(FileIO storage) {
        return new CancellableFileIO(journal.watch(storage), cancellation);
    }
}
