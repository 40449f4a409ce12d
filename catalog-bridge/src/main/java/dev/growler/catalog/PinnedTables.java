package dev.growler.catalog;

import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/**
 * The tables as a transaction first found them. Those that one statement is the first to use come from one moment of
 * the catalog, so that it sees all of another's commit or none.
 */
final class PinnedTables {
    private final Catalogs catalogs;
    private final Map<TableIdentifier, StagedTable> pinned = new HashMap<>();
    private final Map<Namespace, CatalogStore.Moment> moments = new HashMap<>();

    /** A statement may ask again, and a dead store takes a minute to fail. */
    private final Map<TableIdentifier, GrowlerException> unreadable = new HashMap<>();

    private final Map<Namespace, RemoteLoads> remoteLoads = new HashMap<>();
    private boolean isTorn;

    private final UnaryOperator<StagedTable> firstUse;

    /** @param firstUse has each table before the transaction does */
    PinnedTables(Catalogs catalogs, UnaryOperator<StagedTable> firstUse) {
        this.firstUse = firstUse;
        this.catalogs = catalogs;
    }

    void startStatement() {
        moments.clear();
        unreadable.clear();
        if (isTorn) {
            remoteLoads.values().forEach(loads -> loads.tables().forEach(pinned::remove));
            isTorn = false;
        }
        remoteLoads.clear();
    }

    /** A remote catalog has no moments to choose from, so a commit between two of its tables' loads is a conflict. */
    void checkOneMoment(Collection<TableIdentifier> read) {
        for (RemoteLoads loads : remoteLoads.values()) {
            loads.outdated(read).ifPresent(table -> {
                isTorn = true;
                throw Committer.conflict("Table " + table + " was changed", null);
            });
        }
    }

    StagedTable get(TableIdentifier id) {
        return pinned.computeIfAbsent(id, key -> firstUse.apply(pin(key)));
    }

    /** Whether another writer has since dropped one of them or expired its snapshots, and so may have deleted files. */
    boolean anyExpired() {
        return pinned.entrySet().stream().anyMatch(table -> {
            CatalogStore store = catalogs.of(table.getKey());
            TableMetadata latest = store.tablesIn(table.getKey().namespace()).contains(table.getKey())
                    ? store.operations(table.getKey()).current()
                    : null;
            return latest == null
                    || table.getValue().metadata().snapshots().stream()
                            .anyMatch(snapshot -> latest.snapshot(snapshot.snapshotId()) == null);
        });
    }

    private StagedTable pin(TableIdentifier id) {
        CatalogStore store = catalogs.of(id);
        CatalogStore.Moment moment = moments.computeIfAbsent(catalogs.rootOf(id.namespace()), root -> store.now());
        GrowlerException known = unreadable.get(id);
        if (known != null) {
            throw known;
        }
        TableOperations operations;
        try {
            operations = store.operations(id);
        } catch (GrowlerException e) {
            var failure = new GrowlerException(e.state(), "Cannot read table " + id + ": " + e.getMessage(), e);
            unreadable.put(id, failure);
            throw failure;
        }
        TableMetadata latest = operations.current();
        if (latest == null) {
            throw new GrowlerException(SqlState.UNKNOWN_TABLE, "Table " + id + " does not exist");
        }
        if (store.atomicity() != Atomicity.EVERYTHING) {
            remoteLoads
                    .computeIfAbsent(catalogs.rootOf(id.namespace()), root -> catalogs.startLoads(id))
                    .add(id, latest);
        }
        TableMetadata metadata = moment.metadataLocation(id)
                .filter(then -> !fileName(then).equals(fileName(latest.metadataFileLocation())))
                .map(then -> earlier(id, operations.io(), then))
                .orElse(latest);
        return new StagedTable(new StagedTable.Stored(id, operations, metadata), metadata, operations.io(), List.of());
    }

    private static TableMetadata earlier(TableIdentifier id, FileIO io, String location) {
        try {
            return TableMetadataParser.read(io, location);
        } catch (NotFoundException e) {
            throw Committer.conflict("Table " + id + " was changed", e);
        }
    }

    private static String fileName(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
