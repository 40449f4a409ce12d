package dev.growler.catalog.store;

import dev.growler.catalog.storage.Relocation;
import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.ServerPlans;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewOperations;

/** A kind of catalog, reduced to what transactions need of it. Names are exact. One connection uses one instance. */
public interface CatalogStore extends AutoCloseable {
    /** The location of a table or a view until the catalog has chosen one. */
    String UNPLACED = "unplaced:/table";

    /** Where each table's metadata was at one moment, as far as the catalog can tell that. */
    record Moment(Map<TableIdentifier, String> tables) {
        public Optional<String> metadataLocation(TableIdentifier table) {
            return Optional.ofNullable(tables.get(table));
        }

        public Collection<String> metadataLocations() {
            return tables.values();
        }
    }

    Moment now();

    /** The files and folders that hold the catalog and its tables. */
    List<String> storedLocations();

    /** What other catalogs keep in the same database. */
    default List<SiblingEntry> siblings() {
        return List.of();
    }

    TableLocations placement();

    /** The schema that is made by its first table. */
    default Namespace main() {
        return Namespaces.MAIN;
    }

    List<Namespace> schemasIn(Namespace parent);

    default boolean hasSchema(Namespace schema) {
        return schemasIn(Namespaces.parentOf(schema)).contains(schema);
    }

    List<TableIdentifier> tablesIn(Namespace schema);

    /** Iceberg's handle on the table. If there is none, its metadata is null, or this fails. */
    TableOperations operations(TableIdentifier table);

    /** Present if the catalog demands to plan the scans of the table that it has just given. */
    default Optional<ServerPlans> serverPlans(TableOperations table) {
        return Optional.empty();
    }

    default CatalogTraits traits() {
        return CatalogTraits.USUAL;
    }

    /** Has tables read from storage again, though they are unchanged. */
    default void forget() {}

    default boolean hasViews() {
        return true;
    }

    List<TableIdentifier> viewsIn(Namespace schema);

    /** Likewise for a view. Asking for one to write may have to prepare the catalog for views. */
    ViewOperations viewOperations(TableIdentifier view);

    /** Empty if it is for the catalog to choose, or if nothing says. */
    Optional<String> newTableLocation(TableIdentifier table);

    /** A new table's metadata as the catalog will have it. Nothing is created yet, but for a placeholder. */
    default TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        if (wanted.location().equals(UNPLACED)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "The catalog has no place for table " + table + ". Set the property warehouse, or give a LOCATION");
        }
        return wanted;
    }

    /** Gives the storage of a table that is to be created: one that was staged, or else is to be registered. */
    default FileIO admit(TableIdentifier table, TableMetadata metadata) {
        return io();
    }

    /** Undoes the staging of a table, unless it has been created. It never fails. */
    default void unstage(TableMetadata staged) {}

    default void create(TableIdentifier table, TableMetadata metadata) {
        TableOperations operations = operations(table);
        List<TableMetadata.MetadataLogEntry> earlier = metadata.previousFiles();
        if (metadata.metadataFileLocation() == null && !earlier.isEmpty()) {
            // It was adopted and changed. Its files must count on, as readers without a catalog take the highest.
            operations.commit(
                    null, LooseTables.read(io(), earlier.get(earlier.size() - 1).file()));
            operations.commit(operations.current(), metadata);
        } else {
            operations.commit(null, metadata);
        }
    }

    /** Takes several only if it commits {@link Atomicity#TABLE_CHANGES}. A {@link CommitFailedException} means that none was made. */
    default void swap(List<MetadataSwap> swaps) {
        swaps.forEach(MetadataSwap::commit);
    }

    /** The storage of tables that do not exist yet. */
    FileIO io();

    Atomicity atomicity();

    /** Whether it applies a commit's changes to its latest metadata, which may be newer than the commit's base. */
    default boolean mergesCommits() {
        return false;
    }

    /**
     * Runs changes that are within its {@link #atomicity}, so that all of them take effect or none. Only a
     * {@link CommitStateUnknownException} leaves doubt.
     */
    void atomically(Runnable changes);

    /** Fails if this user could not commit, as far as that can be told without changing anything. */
    default void checkMayCommit() {}

    /** Waits until no commit of this connection can still arrive. False if there is no telling. */
    boolean awaitCommits();

    /** Whether it deletes a purged table's files, which are then not ours to touch. */
    default boolean purgesItself() {
        return false;
    }

    /** Only a catalog that lies in a folder can be moved. */
    default Optional<Relocation> move() {
        return Optional.empty();
    }

    /** Puts an end to the {@link #move}, as atomically as any change. */
    default void relocate() {}

    void createSchema(Namespace schema, Map<String, String> properties);

    void dropSchema(Namespace schema);

    /** Empty for a schema that does not exist. */
    Map<String, String> schemaProperties(Namespace schema);

    void setSchemaProperty(Namespace schema, String key, Optional<String> value);

    void renameTable(TableIdentifier from, TableIdentifier to);

    void dropTable(TableIdentifier table, boolean purge);

    void renameView(TableIdentifier from, TableIdentifier to);

    void dropView(TableIdentifier view);

    @Override
    void close();
}
