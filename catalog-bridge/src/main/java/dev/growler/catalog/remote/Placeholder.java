package dev.growler.catalog.remote;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.FileIO;

/**
 * An empty table that stands in for a staged creation, on a catalog that has none. Only a table that exists gets a place
 * and credentials there. Growler takes it for absent until its first commit removes the mark.
 *
 * <p>A second creator shares it, whether the first is still at work or has died, and whoever commits first has the name.
 * A shared placeholder is never dropped, since the drop could follow the other's commit.
 */
final class Placeholder implements RemoteStore.Pending {
    private static final String SHARED = "shared";

    private final RemoteStore store;
    private final TableIdentifier id;
    private final String owner;
    private final TableOperations operations;
    private final TableMetadata base;

    /** The owner tells one connection from all others. */
    Placeholder(RemoteStore store, TableIdentifier id, TableMetadata wanted, String owner) {
        this.store = store;
        this.id = id;
        this.owner = owner;
        boolean isNew = create(wanted);
        this.operations = store.operations(id);
        String mark = markOf(operations.current()).orElseThrow(() -> taken(id));
        if (!isNew && !mark.equals(owner) && !mark.equals(SHARED)) {
            operations.commit(
                    operations.current(),
                    TableMetadata.buildFrom(operations.current())
                            .setProperties(Map.of(CatalogTraits.PLACEHOLDER, SHARED))
                            .build());
        }
        this.base = operations.current();
    }

    private boolean create(TableMetadata wanted) {
        try {
            store.builder(id, wanted)
                    .withProperty(CatalogTraits.PLACEHOLDER, owner)
                    .create();
            return true;
        } catch (AlreadyExistsException e) {
            return false;
        }
    }

    /** The wanted table as a change of the placeholder, which another writer may have defined. */
    TableMetadata definedAs(TableMetadata wanted) {
        if (markOf(base).isEmpty()) {
            throw taken(id);
        }
        var properties = new HashMap<>(wanted.properties());
        properties.put(
                TableProperties.FORMAT_VERSION, String.valueOf(Math.max(wanted.formatVersion(), base.formatVersion())));
        String location = wanted.location().equals(CatalogStore.UNPLACED) ? base.location() : wanted.location();
        return TableMetadata.buildFrom(
                        base.buildReplacement(wanted.schema(), wanted.spec(), wanted.sortOrder(), location, properties))
                .removeProperties(base.properties().keySet().stream()
                        .filter(key ->
                                !properties.containsKey(key) && key.matches("comment|(growler|write|history)\\..+"))
                        .collect(Collectors.toSet()))
                .build();
    }

    @Override
    public FileIO io() {
        return operations.io();
    }

    @Override
    public void commit(TableMetadata metadata) {
        TableMetadata latest = operations.refresh();
        if (!latest.uuid().equals(base.uuid()) || markOf(latest).isEmpty()) {
            throw taken(id);
        }
        store.send(List.of(new MetadataSwap(id, operations, base, metadata)));
    }

    @Override
    public void discard() {
        TableMetadata latest = operations.refresh();
        if (markOf(latest).equals(Optional.of(owner))) {
            store.dropTable(id, true);
            if (!store.purgesItself()) {
                ForwardingFileIO.bare(io()).deleteFile(latest.metadataFileLocation());
            }
        }
    }

    /** Empty for a finished table, or for one into which another engine has written. */
    private static Optional<String> markOf(TableMetadata table) {
        return Optional.ofNullable(table.properties().get(CatalogTraits.PLACEHOLDER))
                .filter(mark -> CatalogTraits.isPlaceholder(table));
    }

    private static GrowlerException taken(TableIdentifier id) {
        return new GrowlerException(
                SqlState.CONFLICT,
                "The name " + id + " was taken by another writer meanwhile, so nothing was committed. Try again");
    }
}
