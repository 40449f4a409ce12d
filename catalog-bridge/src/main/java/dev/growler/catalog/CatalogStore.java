package dev.growler.catalog;

import dev.growler.catalog.storage.Relocation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewOperations;

/** A kind of catalog, reduced to what transactions need of it. Names are exact. One connection uses one instance. */
public interface CatalogStore extends AutoCloseable {
    /** Where each table's metadata was at one moment, as far as the catalog can tell that. */
    record Moment(Map<TableIdentifier, String> tables) {
        Optional<String> metadataLocation(TableIdentifier table) {
            return Optional.ofNullable(tables.get(table));
        }

        Collection<String> metadataLocations() {
            return tables.values();
        }
    }

    Moment now();

    /** The files and folders that hold the catalog and its tables. */
    List<String> storedLocations();

    /** The location below which new tables go, if the catalog does not choose each one's itself. */
    Optional<String> warehouse();

    List<Namespace> schemasIn(Namespace parent);

    List<TableIdentifier> tablesIn(Namespace schema);

    /** Iceberg's handle on the table, whose metadata is null if there is none. */
    TableOperations operations(TableIdentifier table);

    List<TableIdentifier> viewsIn(Namespace schema);

    /** Likewise for a view. Asking for one to write may have to prepare the catalog for views. */
    ViewOperations viewOperations(TableIdentifier view);

    String newTableLocation(TableIdentifier table);

    /** The storage of tables that do not exist yet. */
    FileIO io();

    /** Whether {@link #atomically} can take changes to more than one table. */
    boolean commitsTablesTogether();

    /**
     * Runs changes so that all of them take effect or none. Only a {@link CommitStateUnknownException} leaves doubt,
     * and even then the outcome must be settled by the time that it is thrown.
     */
    void atomically(Runnable changes);

    /** Only a catalog that lies in a folder can be moved. */
    default Optional<Relocation> move() {
        return Optional.empty();
    }

    /** Puts an end to the {@link #move}, as atomically as any change. */
    default void relocate() {}

    void createSchema(Namespace schema, Map<String, String> properties);

    void dropSchema(Namespace schema);

    void setSchemaProperty(Namespace schema, String key, Optional<String> value);

    void renameTable(TableIdentifier from, TableIdentifier to);

    void dropTable(TableIdentifier table);

    void dropView(TableIdentifier view);

    @Override
    void close();
}
