package dev.growler.catalog.sql;

import dev.growler.catalog.store.CatalogStore;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A SQL catalog on PostgreSQL or MySQL. Its two tables are made by the first commit. */
public final class ServerCatalog extends SqlStore {
    private final ServerDatabase database;
    private final ImpatientFileIO io;
    private @Nullable SqlCatalog opened;

    private ServerCatalog(ServerAddress address, Map<String, String> properties, FileIO io, ServerPools pools) {
        super(Optional.ofNullable(properties.get(CatalogProperties.WAREHOUSE_LOCATION)), properties);
        this.io = new ImpatientFileIO(io);
        this.database = new ServerDatabase(address, pools);
    }

    public static CatalogStore open(boolean mysql, Map<String, String> properties, FileIO io, ServerPools pools) {
        return new ServerCatalog(ServerAddress.of(mysql, properties), properties, io, pools);
    }

    @Override
    protected Optional<SqlCatalog> existing() {
        if (opened == null ? database.holdsCatalog() : !opened.hasViews() && database.holdsViews()) {
            opened = newCatalog(io, false);
        }
        return Optional.ofNullable(opened);
    }

    @Override
    protected SqlCatalog withViews() {
        opened = newCatalog(io, true);
        return opened;
    }

    @Override
    protected SqlDatabase database() {
        return database;
    }

    @Override
    public ImpatientFileIO io() {
        return io;
    }

    @Override
    public void atomically(Runnable changes) {
        try {
            if (existing().isEmpty()) {
                database.inTransaction(() -> opened = newCatalog(io, !database.holdsCatalog()));
            }
            database.inTransaction(changes);
        } catch (RuntimeException e) {
            // Its idea of the database's tables may have been rolled back too.
            opened = null;
            throw e;
        }
    }

    @Override
    public void checkMayCommit() {
        database.rehearseCommit();
    }

    /** A commit that is still on its way holds the lock. */
    @Override
    public boolean awaitCommits() {
        database.inTransaction(() -> {});
        return true;
    }
}
